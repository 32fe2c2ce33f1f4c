// A bridge with a small heap, so that a limit which is enforced too late ends it.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { config, scratch, serve } from '../support/gangway.js';
import { OPEN } from '../support/open-room.ts';
import { clientsOf, server } from '../support/room.js';

export const heapCap = (mib: number) => ({ NODE_OPTIONS: `--max-old-space-size=${mib}` });

/** With `still`, no time passes but what `skip` adds, so that a rate can be tried to the last request. */
export function movableClock(heapMib = 96, still = false) {
  const SKIP_FILE = join(scratch(), 'skip');
  const NODE_OPTIONS = `${heapCap(heapMib).NODE_OPTIONS} --import=${new URL('clock.js', import.meta.url)}`;
  return {
    env: { NODE_OPTIONS, SKIP_FILE, CLOCK_STILL: still ? 'yes' : '' },
    /** Moves on the clock of a Gangway that has this `env`. Resolves with the bytes that it then has in buffers. */
    async skip({ child, output }, ms: number) {
      const reports = () => output.stderr.match(/(?<=BUFFERS )\d+\n/g) ?? [];
      const { length } = reports();
      writeFileSync(SKIP_FILE, String(ms));
      child.kill('SIGUSR2');
      await expect.poll(reports, { interval: 5 }).toHaveLength(length + 1);
      return Number(reports().at(-1));
    },
  };
}

export async function cappedRoom(heapMib = 96, rules: object = OPEN, options = {}) {
  const { flags = [], env = {}, still = false, shared = false } = options;
  const x = { ...server('extreme'), ...(shared && { process: 'shared' }) };
  const words = [...config({ x }, rules), '--share', '--host', '127.0.0.1', ...flags];
  const clock = movableClock(heapMib, still);
  const bridge = await serve(words, { env: { ...env, ...clock.env } });
  const clients = clientsOf(`${bridge.origin}/`, { maxPayload: 0 });
  return {
    ...bridge,
    ...clients,
    guest: () => clients.plain('x', bridge.guestToken),
    /** The token of someone who has just joined. */
    enter: async () => (await clients.join({ invitation: bridge.guestToken })).token,
    skip: (ms: number) => clock.skip(bridge, ms),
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
