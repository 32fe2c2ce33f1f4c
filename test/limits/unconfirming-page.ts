import { expect } from 'vitest';
import { dial } from '../support/room.js';

/** A page's socket to the server `x`, which confirms output only when told to. It keeps the headers that come. */
export async function unconfirmingPage({ base }, token: string) {
  const headers = [];
  let replies = 0;
  function receive(frame) {
    const end = frame.indexOf(0x0a);
    const header = JSON.parse(frame.subarray(0, end));
    headers.push(header);
    if (header.t === 'stdout') replies++;
  }
  const { socket, closed } = await dial(`${base}ws/server/x?client=a`, ['gangway', `token.${token}`], receive, {
    maxPayload: 0,
  });
  const up = (header, body = '') => socket.send(Buffer.from(`${JSON.stringify(header)}\n${body}`));
  await expect.poll(() => headers.some(({ status }) => status?.state === 'running') || replies > 0).toBe(true);
  let id = 0;
  return {
    socket,
    closed,
    headers,
    replies: () => replies,
    /** Asks for a reply of this many bytes. */
    ask(n: number) {
      const params = { name: 'line', arguments: { n } };
      up({ t: 'send', run: 1 }, JSON.stringify({ jsonrpc: '2.0', id: ++id, method: 'tools/call', params }));
    },
    async get(n: number) {
      const before = replies;
      this.ask(n);
      await expect.poll(() => replies).toBe(before + 1);
    },
    confirm: () => up({ t: 'ack', n: headers.findLast(({ t }) => t === 'stdout').n }),
  };
}
