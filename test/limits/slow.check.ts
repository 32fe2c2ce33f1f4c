// Limits that take much memory or time to reach.

import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KIB, LIMITS } from '../../shared/limits.ts';
import { config, entry, fixture, gangway, scratch } from '../support/gangway.js';
import { held } from '../support/open-room.ts';
import { cappedRoom, heapCap, ofLength, requestOf } from './capped.ts';

test('a line of 128 MiB reaches the owner, and one byte more ends that connection by name', async () => {
  const room = await cappedRoom();
  const owner = await room.plain('x', room.token);
  await owner.call('line', { n: LIMITS.lineBytes });
  expect(owner.lines.at(-1).length).toBe(LIMITS.lineBytes);
  void owner.call('line', { n: LIMITS.lineBytes + 1 });
  expect(String((await once(owner.socket, 'close'))[1])).toContain('limit of 128 MiB');
  await room.carriesOn(600);
});

test('a line of 128 MiB from the owner reaches the server, and a longer one closes the socket as too big', async () => {
  const room = await cappedRoom();
  const owner = await room.plain('x', room.token);
  const { result } = await owner.raw(requestOf(LIMITS.lineBytes, 1), 1);
  expect(result.content[0].text).toBe(`READ ${LIMITS.lineBytes}`);
  // A socket has 1 KiB more, for the header of a page's frame.
  owner.send(requestOf(LIMITS.lineBytes + KIB + 1, 2));
  expect(await owner.closed).toBe(1009);
  await room.carriesOn(600);
});

test('a list of 10,000 pages is read, and a longer one is cut with a warning', async () => {
  const list = (pages) => gangway(['list', '--', ...fixture('extreme', `--pages=${pages}`)], { env: heapCap(96) });
  expect(await list(LIMITS.listPages)).toMatchObject({ code: 0, stderr: '' });
  expect((await list(LIMITS.listPages + 1)).stderr).toContain('10000 pages');
});

test('a recording of 256 MiB is replayed', async () => {
  const path = join(scratch(), 'huge.gangway.json');
  const call = (pad) => `{"server":"x","method":"tools/call","params":{"name":"measure"},"result":{"pad":"${pad}"}}`;
  const calls = Array(255).fill(ofLength(2 ** 20, call));
  const write = (pad) => `{"format":"gangway-recording","version":1,"ignore":["$"],"calls":[${calls},${call(pad)}]}`;
  writeFileSync(path, ofLength(LIMITS.recordingBytes, write));
  const words = ['replay', path, '--quiet', ...config({ x: entry(fixture('extreme')) })];
  expect((await gangway(words, { env: heapCap(1536) })).stdout).toContain('256 same');
}, 300_000);

test('a connection has 256 requests open, and the next is refused', async () => {
  const room = await cappedRoom();
  const guest = await room.guest();
  for (let n = 0; n < 255; n++) {
    void guest.call('wait');
    if (n % 15 === 0) await guest.request('tools/list').then(() => room.skip(1000));
  }
  expect(await guest.call('measure')).toHaveProperty('result');
  void guest.call('wait');
  expect((await guest.call('measure')).error.message).toContain('256');
  expect(guest.messages.filter(({ error }) => error)).toHaveLength(1);
  await room.carriesOn(200);
});

test('a request is held for 45 s, and then refused', async () => {
  const room = await cappedRoom(96, {});
  const [owner, guest] = [await room.control(room.token), await room.guest()];
  const reply = guest.call('measure');
  await held(owner, 1);
  await room.skip(LIMITS.heldMs - 1);
  await held(await room.control(room.token), 1);
  await room.skip(1);
  expect(await reply).toHaveProperty('error.data.reason', 'unanswered');
  await room.carriesOn(200);
});
