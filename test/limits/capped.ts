// A bridge with a small heap, so that a limit which is enforced too late ends it.

import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { config, serve } from '../support/gangway.js';
import { OPEN } from '../support/open-room.ts';
import { clientsOf, server } from '../support/room.js';

export const heapCap = (mib: number) => ({ NODE_OPTIONS: `--max-old-space-size=${mib}` });

export async function cappedRoom(heapMib = 96, rules: object = OPEN) {
  const words = [...config({ x: server('extreme') }, rules), '--share', '--host', '127.0.0.1'];
  const bridge = await serve(words, { env: heapCap(heapMib) });
  const clients = clientsOf(`${bridge.origin}/`, { maxPayload: 0 });
  return {
    ...bridge,
    ...clients,
    guest: () => clients.plain('x', bridge.guestToken),
    /** It still serves, and has never had more memory than this. Only Linux tells the peak. */
    async carriesOn(peakMib: number) {
      expect(await (await clients.plain('x', bridge.token)).text('measure')).toMatch(/^READ/);
      if (process.platform !== 'linux') return;
      const [, kib] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${bridge.child.pid}/status`, 'utf8'));
      expect(kib / 1024).toBeLessThan(peakMib);
    },
  };
}

/** A call of `measure` whose arguments are this source text. */
export const request = (id: number, args: string) =>
  `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"measure","arguments":${args}}}`;

/** `write` with as much padding as makes its text this long. */
export const ofLength = (length: number, write: (padding: string) => string) =>
  write('x'.repeat(length - write('').length));

export const requestOf = (bytes: number, id: number) => ofLength(bytes, (pad) => request(id, `{"pad":"${pad}"}`));
