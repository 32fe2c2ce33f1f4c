// The bridge's clock stands still here, so each rate is tried to the last request however busy the machine is.

import { expect, test } from 'vitest';
import { LIMITS, MIB } from '../../shared/limits.ts';
import { OPEN } from '../support/open-room.ts';
import { cappedRoom } from './capped.ts';

const stillRoom = (more = {}) => cappedRoom(128, OPEN, { still: true, ...more });
const STEP = { messages: [{ role: 'user', parts: [{ type: 'text', text: 'Hi' }] }], tools: [], maxTokens: 1 };
const refusalOf = (answer) => answer.then(({ error }) => error?.message).catch(({ message }) => message);
let steps = 0;

/** Each gives a function that tries once, and resolves with the words of a refusal, if any. */
const ATTEMPTS = {
  async calls(room) {
    const guest = await room.guest();
    return () => refusalOf(guest.call('measure'));
  },
  async lists(room) {
    const guest = await room.guest();
    return () => refusalOf(guest.request('tools/list'));
  },
  async 'starts of servers'(room) {
    const token = await room.enter();
    return async () => {
      const { socket, closed, request } = await room.plain('x', token);
      const refused = new Promise((resolve) => socket.on('close', (_, reason) => resolve(String(reason))));
      const refusal = await Promise.race([refused, refusalOf(request('tools/list'))]);
      socket.close();
      await closed;
      return refusal;
    };
  },
  async 'wrong codes'(room) {
    return async () => {
      const { code, message } = await room.join({ code: 'AAAA-AAAA' });
      return code === 'wrong-code' ? undefined : message;
    };
  },
  async 'lesson reports'(room) {
    const guest = await room.control(await room.enter());
    return () => refusalOf(guest.ask('lesson.report', { actions: [] }));
  },
  async 'model steps'(room) {
    const guest = await room.control(await room.enter());
    return () => refusalOf(guest.ask('chat.step', { id: `step ${steps++}`, request: STEP }));
  },
};

test.each([
  ['calls', LIMITS.guestCallsPerSecond, LIMITS.guestCallsPerSecond, 1, /Too fast.* in 50 ms/],
  ['lists', 600, LIMITS.guestListsPerSecond, 1, /Too fast.* 200 such requests.* in 5 ms/],
  ['starts of servers', 30, 1, 1, /too often/],
  ['wrong codes', 10, 1, 5, /Try again in 5 s/],
  ['lesson reports', 100, 40, 1, /Too many reports/],
  ['model steps', 20, 2, 1, /too much at once/],
])('of a guest’s %s, %i pass at once and then %i in %i s', async (what, burst, refill, seconds, refusal) => {
  const room = await stillRoom({ shared: true, flags: ['--provider', 'mock', '--guest-chat'] });
  const attempt = await ATTEMPTS[what](room);
  for (const allowed of [burst, refill]) {
    for (let n = 0; n < allowed; n++) expect(await attempt()).toBeUndefined();
    expect(await attempt()).toMatch(refusal);
    await room.skip(seconds * 1000);
  }
  await room.carriesOn(250);
});

test('a guest receives 64 MiB at once, and then 16 MiB a second', async () => {
  const room = await stillRoom();
  const guest = await room.guest();
  const get = (mib) => refusalOf(guest.call('line', { n: Math.round(mib * MIB) }));
  for (const mib of [16, 16, 16, 15.9, 0.2]) expect(await get(mib)).toBeUndefined();
  expect(await get(0.1)).toMatch(/Too fast/);
  await room.skip(1000);
  for (const mib of [15.8, 0.2]) expect(await get(mib)).toBeUndefined();
  expect(await get(0.1)).toMatch(/Too fast/);
  await room.carriesOn(450);
});
