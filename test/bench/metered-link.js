// A SOCKS5 proxy on loopback that counts, and can slow, all that a browser receives from one port.
// The browser's own tools for this look at one page at a time, and would miss a worker and its sockets.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';

const NO_LOGIN = Buffer.from([5, 0]);
const CONNECTED = Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]);

export async function openMeteredLink(port, bitsPerSecond = Infinity) {
  const sockets = new Set();
  let bytes = 0;
  // All connections share the one link.
  let busyUntil = 0;

  async function* meter(chunks) {
    for await (const chunk of chunks) {
      bytes += chunk.length;
      busyUntil = Math.max(busyUntil, performance.now()) + (chunk.length * 8000) / bitsPerSecond;
      if (busyUntil > performance.now()) await sleep(busyUntil - performance.now());
      yield chunk;
    }
  }

  async function carry(browser) {
    await once(browser, 'data');
    browser.write(NO_LOGIN);
    // The request ends in the port. Its host is ignored: the link leads to the product, or nowhere.
    const [request] = await once(browser, 'data');
    if (request.readUInt16BE(request.length - 2) !== port) return browser.destroy();
    browser.write(CONNECTED);
    const product = connect({ host: '127.0.0.1', port, noDelay: true });
    await Promise.all([pipeline(browser, product), pipeline(product, meter, browser)]);
  }

  const server = createServer({ noDelay: true }, (browser) => {
    sockets.add(browser);
    // A browser drops connections whenever it likes.
    carry(browser).catch(() => browser.destroy());
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  return {
    proxy: { server: `socks5://127.0.0.1:${server.address().port}` },
    bytes: () => bytes,
    close() {
      for (const socket of sockets) socket.destroy();
      server.close();
    },
  };
}
