import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { entry, official, scratch } from '../support/gangway.js';
import { OPEN, openRoom } from '../support/open-room.ts';
import { server } from '../support/room.js';

const KEY = 'k3y?>~ of/the+owner';
const MASKED = '[secret]'.padEnd(KEY.length, '*');

test('a file that a guest reads as a blob has no secret, and every other byte', async () => {
  const folder = scratch();
  const noise = Buffer.from(Array.from({ length: 1_000_000 }, (_, at) => (at * at) % 251));
  // Each of the three keys lies at another alignment.
  const file = (key) => Buffer.concat([1, 2, 3].flatMap(() => [noise, Buffer.from(key)]));
  const room = await openRoom({ mcpServers: { w: entry(official('filesystem', folder), { env: { KEY } }) }, ...OPEN });
  const [guest, owner] = [await room.guest(), await room.plain('w', room.token)];
  await Promise.all([guest.initialize(), owner.initialize()]);
  const path = join(folder, 'data.bin');
  writeFileSync(path, file(KEY));
  const read = async (client) => (await client.call('read_media_file', { path })).result.content[0].resource.blob;
  expect((await read(guest)) === file(MASKED).toString('base64')).toBe(true);
  expect((await read(owner)) === file(KEY).toString('base64')).toBe(true);
});

test.each(['each', 'shared'])('a header or a URL that a tool echoes has no secret (process: %s)', async (process) => {
  const room = await openRoom({ mcpServers: { w: { ...server('workload'), env: { KEY }, process } }, ...OPEN });
  const guest = await room.guest();
  await guest.initialize();
  const encoded = (key) => `Basic ${btoa(`me:${key}`)} ${Buffer.from(`{"k":"${key}"}`).toString('base64url')}`;
  const message = `${encoded(KEY)} ?key=${encodeURIComponent(KEY)}`;
  expect(await guest.text('echo', { message })).toBe(`${encoded(MASKED)} ?key=[secret]`);
});
