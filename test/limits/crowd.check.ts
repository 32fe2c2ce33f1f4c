import { expect, test } from 'vitest';
import { LIMITS } from '../../shared/limits.ts';
import { held, reasonOf } from '../support/open-room.ts';
import { cappedRoom, requestOf } from './capped.ts';

test('1,000 requests are held for the owner, the next is refused, and all end after 45 s', async () => {
  const room = await cappedRoom(128, {}, { shared: true });
  const owner = await room.control(room.token);
  const replies = [];
  for (let n = 0; n < 50; n++) {
    const guest = await room.guest();
    for (let call = 0; call < 20; call++) replies.push(reasonOf(guest.call('measure')));
  }
  await held(owner, 1000);
  expect((await (await room.guest()).call('measure')).error.message).toContain('Too many requests wait');
  await room.skip(LIMITS.heldMs);
  expect(new Set(await Promise.all(replies))).toEqual(new Set(['unanswered']));
  await room.carriesOn(250);
});

// Each sends its burst and a second's worth more. A busy machine can only make that take longer.
test.each([
  ['500 frames', 2500, () => '{"jsonrpc":"2.0","method":"notifications/initialized"}'],
  ['4 MiB', 5, (n) => requestOf(LIMITS.guestMessageBytes, 100 + n)],
])('past its burst, a guest’s socket is read at %s a second, and nothing is lost', async (_, count, lineOf) => {
  const room = await cappedRoom(128);
  const guest = await room.guest();
  const began = performance.now();
  for (let n = 0; n < count; n++) guest.send(lineOf(n));
  for (let n = 0; n < 2; n++) expect(await guest.text('measure')).toMatch(/^READ/);
  expect(performance.now() - began).toBeGreaterThan(900);
  expect(guest.messages.filter(({ error }) => error)).toEqual([]);
  await room.carriesOn(300);
});
