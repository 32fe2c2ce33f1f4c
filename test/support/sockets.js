// Raw clients of the bridge's sockets.

import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { WebSocket } from 'ws';
import { later } from './gangway.js';

/** Resolves with an open socket, or rejects with the HTTP status in the error's message. `frames` gathers what comes. */
export async function openSocket(url, protocols, options) {
  const socket = new WebSocket(url, protocols, { maxPayload: 0, ...options });
  socket.frames = [];
  socket.on('message', (frame) => socket.frames.push(frame));
  socket.on('error', () => {});
  later(() => socket.terminate());
  await once(socket, 'open');
  return socket;
}

/** A TCP proxy on loopback in front of a port, to cut as a network would. */
export async function cuttableProxy(port) {
  const open = new Set();
  let state = 'up';
  const server = createServer((near) => {
    if (state === 'down') return near.destroy();
    const far = connect(port, '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      open.add(from);
      from.on('data', (data) => {
        if (state !== 'up') return;
        // As a browser's HTTP proxy it opens tunnels, and passes on requests with their origin cut off.
        const text = from === near ? data.toString('latin1') : '';
        if (text.startsWith('CONNECT ')) near.write('HTTP/1.1 200 OK\r\n\r\n');
        else to.write(text ? Buffer.from(text.replace(/^(GET|POST) http:\/\/[^/]+/, '$1 '), 'latin1') : data);
      });
      from.on('error', () => {}).on('close', () => (open.delete(from), to.destroy()));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    state = 'down';
    for (const socket of open) socket.destroy();
  };
  later(() => (cut(), server.close()));
  return {
    port: server.address().port,
    /** Ends every connection, and takes no new one. */
    cut,
    /** Loses what is sent, and tells neither side. To be followed by `cut`. */
    swallow: () => void (state = 'swallowing'),
    mend: () => void (state = 'up'),
  };
}
