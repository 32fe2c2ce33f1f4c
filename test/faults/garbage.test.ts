// Garbage on the sockets of a real bridge: each frame gets a named answer or a close code, and the bridge carries on.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cappedRoom } from '../limits/capped.ts';
import { ROOT } from '../support/gangway.js';
import { OPEN } from '../support/open-room.ts';
import { dial } from '../support/room.js';

const source = readdirSync(join(ROOT, 'bridge'), { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.ts'))
  .map((name) => readFileSync(join(ROOT, 'bridge', name), 'utf8'))
  .join('\n');
// Those left out would close the room, or start processes and read files that random words name.
const METHODS = [...source.matchAll(/control\.handle\(\s*'([^']+)'/g)]
  .map(([, method]) => method)
  .filter((method) => /^(room|chat|lesson)\./.test(method) && !/unshare|warm|rotate/.test(method));
const KEYS = `id name person role ids answer json before limit format actions type step task choices src people request
  messages parts tools text on each room provider model locked paused presenting grant server toString __proto__`;

const { value, object } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom('guest', 'user', 'text', 'visit', 'answer', 'once', 'mock', 'basics/make-a-call', '__proto__'),
    fc.jsonValue({ maxDepth: 0 }),
    tie('object'),
    fc.array(tie('value'), { maxLength: 2 }),
  ),
  object: fc.dictionary(fc.constantFrom(...KEYS.split(/\s+/)), tie('value'), { maxKeys: 12, size: 'max' }),
}));
const request = fc
  .record({ id: fc.oneof(fc.nat(), value), method: fc.constantFrom(...METHODS), params: object })
  .map((fields) => JSON.stringify(fields));
const cut = fc.tuple(request, fc.nat(60)).map(([text, at]) => text.slice(0, at));
const frame = fc.oneof({ weight: 8, arbitrary: request }, cut, fc.json(), fc.uint8Array());

async function connect(room, path, token, onMessage) {
  return dial(`${room.base}${path}`, ['gangway', `token.${token}`], onMessage);
}

test.each(['owner', 'guest'])('any control frame of the %s gets one answer', async (role) => {
  const room = await cappedRoom(128, OPEN, { flags: ['--provider', 'mock', '--guest-chat'] });
  let answered;
  const { socket, closed } = await connect(
    room,
    'ws/control',
    role === 'owner' ? room.token : await room.enter(),
    (data) => {
      const message = JSON.parse(data);
      if (!message.event) answered(message);
    },
  );
  const lost = closed.then((code) => ({ closed: code, stderr: room.output.stderr }));
  let results = 0;
  await fc.assert(
    fc.asyncProperty(frame, async (sent) => {
      const answer = await Promise.race([lost, new Promise((resolve) => ((answered = resolve), socket.send(sent)))]);
      if ('result' in answer) results++;
      else expect(answer).toMatchObject({ error: { code: expect.any(String), message: expect.any(String) } });
    }),
    { seed: 1, numRuns: 600, endOnFailure: true },
  );
  expect(results).toBeGreaterThan(0);
  await room.carriesOn(300);
  expect(await room.stop()).toMatchObject({ code: 0, stderr: '' });
});

test('after any frames on a channel, it closes with a code or still answers', async () => {
  const room = await cappedRoom(128, OPEN, { shared: true });
  const number = fc.oneof(fc.integer({ min: -1, max: 4 }), fc.double({ noNaN: true }), value);
  const t = fc.constantFrom('send', 'send', 'ack', 'ack', 'start', 'stop');
  const framed = fc
    .tuple(
      fc.record({ t, run: number, n: number, skipped: number, tag: value }, { requiredKeys: ['t', 'run', 'n'] }),
      fc.json(),
    )
    .map(([header, body]) => Buffer.from(`${JSON.stringify(header)}\n${body}`));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.oneof({ weight: 20, arbitrary: framed }, fc.uint8Array())), async (frames) => {
      const { token, person } = await room.join({ invitation: room.guestToken });
      const page = await room.channel('x', token);
      for (const each of frames) page.socket.send(each);
      page.socket.close(1000);
      expect([1000, 1002]).toContain(await page.closed);
      const next = await room.channel('x', token);
      await expect.poll(() => next.frames.some((each) => each.t === 'live'), { interval: 2 }).toBe(true);
      const owner = await room.control(room.token);
      await owner.ask('room.remove', { person: person.id });
      owner.socket.close();
    }),
    { seed: 2, numRuns: 40, endOnFailure: true },
  );
  expect(await (await room.guest()).text('measure')).toMatch(/^READ/);
  expect(await room.stop()).toMatchObject({ code: 0, stderr: '' });
});
