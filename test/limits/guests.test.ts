import { once } from 'node:events';
import { expect, test } from 'vitest';
import { LIMITS } from '../../shared/limits.ts';
import { held, reasonOf } from '../support/open-room.ts';
import { cappedRoom, request, requestOf } from './capped.ts';

test('a message of 4 MiB passes, and one byte more is refused', async () => {
  const room = await cappedRoom();
  const guest = await room.guest();
  const { result } = await guest.raw(requestOf(LIMITS.guestMessageBytes, 101), 101);
  expect(result.content[0].text).toBe(`READ ${LIMITS.guestMessageBytes}`);
  expect(await reasonOf(guest.raw(requestOf(LIMITS.guestMessageBytes + 1, 102), 102))).toBe('too-large');
  expect(await guest.text('measure')).toMatch(/^READ/);
  await room.carriesOn(200);
});

test('a message of 50,000 values passes, and one more is refused', async () => {
  const room = await cappedRoom();
  const guest = await room.guest();
  // The envelope has seven: its four members, the two of `params`, and the list.
  const withValues = (count, id) => guest.raw(request(id, `{"list":[${Array(count - 7).fill(0)}]}`), id);
  expect(await withValues(LIMITS.guestMessageValues, 101)).toHaveProperty('result');
  expect(await reasonOf(withValues(LIMITS.guestMessageValues + 1, 102))).toBe('too-large');
  await room.carriesOn(200);
});

test('a message nested 10,000 deep is refused, and one 100 deep passes', async () => {
  const room = await cappedRoom();
  const guest = await room.guest();
  const nested = (levels) => request(levels, `${'{"a":'.repeat(levels)}1${'}'.repeat(levels)}`);
  expect(await guest.raw(nested(100), 100)).toHaveProperty('result');
  guest.send(nested(10_000));
  await expect.poll(() => guest.messages.at(-1).error?.message).toMatch(/deep/);
  await room.carriesOn(200);
});

test('a line of 32 MiB reaches a guest, and one byte more ends that connection by name', async () => {
  const room = await cappedRoom(128);
  const guest = await room.guest();
  await guest.call('line', { n: LIMITS.guestLineBytes });
  expect(guest.lines.at(-1).length).toBe(LIMITS.guestLineBytes);
  void guest.call('line', { n: LIMITS.guestLineBytes + 1 });
  expect(String((await once(guest.socket, 'close'))[1])).toContain('limit of 32 MiB');
  await room.carriesOn(400);
});

test('20 calls at once pass, and a flood is told when to retry', async () => {
  const room = await cappedRoom();
  const guest = await room.guest();
  const replies = await Promise.all(Array.from({ length: 200 }, () => guest.call('measure')));
  expect(replies.slice(0, LIMITS.guestCallsPerSecond).filter(({ error }) => error)).toEqual([]);
  expect(replies.find(({ error }) => error).error.data.retryAfterMs).toBeGreaterThan(0);
  await room.carriesOn(200);
});

test('a guest has 20 requests held, and the next is refused', async () => {
  const room = await cappedRoom(96, {});
  const [owner, guest] = [await room.control(room.token), await room.guest()];
  for (let n = 0; n < 20; n++) void guest.call('measure', { n });
  await held(owner, 20);
  // The rate of calls has its say first.
  const refusal = async () => (await guest.call('measure')).error;
  await expect.poll(refusal, { interval: 200 }).not.toHaveProperty('data.retryAfterMs');
  await held(owner, 20);
  await room.carriesOn(200);
});

test('a guest has 4 connections to a server, and the fifth is refused', async () => {
  const room = await cappedRoom();
  const { token } = await room.join({ invitation: room.guestToken });
  for (let n = 0; n < 4; n++) expect(await (await room.plain('x', token)).text('measure')).toMatch(/^READ/);
  expect(await (await room.plain('x', token)).closed).toBe(1011);
  await room.carriesOn(200);
});

test('a guest has 64 sockets, and the next is closed', async () => {
  const room = await cappedRoom();
  const { token } = await room.join({ invitation: room.guestToken });
  const peers = [];
  for (let n = 0; n < 64; n++) peers.push(await room.control(token));
  expect(await (await room.plain('x', token)).closed).toBe(1008);
  expect(peers.filter(({ socket }) => socket.readyState !== socket.OPEN)).toEqual([]);
  await room.carriesOn(200);
});
