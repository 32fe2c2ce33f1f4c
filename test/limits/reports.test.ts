import { expect, test } from 'vitest';
import { AuditLog } from '../../bridge/room/audit.ts';
import { REPORT_LIMITS } from '../../shared/wire/lesson.ts';
import { scratch } from '../support/gangway.js';
import { cappedRoom, ofLength } from './capped.ts';

const step = 'basics/make-a-call';
const CALL = { id: '1', origin: 'user', server: 's', method: 'tools/call', params: '{"name":"t"}' };
const objectOf = (length) => ofLength(length, (pad) => `{"pad":"${pad}"}`);

test('a learner’s reports and shared calls are taken at each limit, and refused one past it', async () => {
  const room = await cappedRoom();
  const learner = await room.control(await room.enter());
  const cases = [
    ['lesson.report', REPORT_LIMITS.actions, (count) => ({ actions: Array(count).fill({ type: 'visit', step }) })],
    ['lesson.report', REPORT_LIMITS.errorLength, (n) => ({ actions: [{ type: 'miss', step, error: 'x'.repeat(n) }] })],
    ['lesson.share', REPORT_LIMITS.callLength, (length) => ({ ...CALL, params: objectOf(length) })],
    ['lesson.share', REPORT_LIMITS.callLength, (length) => ({ ...CALL, reply: objectOf(length) })],
  ];
  for (const [method, limit, paramsOf] of cases) {
    await expect(learner.ask(method, paramsOf(limit))).resolves.toBeDefined();
    await expect(learner.ask(method, paramsOf(limit + 1))).rejects.toThrow('too large');
  }
  await room.carriesOn(200);
});

test('the audit log keeps 200 characters of the arguments, and the latest 50,000 entries', () => {
  const folder = scratch();
  const person = { id: 'g', name: 'Ada', role: 'guest' };
  /** Opens the log, adds to it, and returns what a later Gangway would export. */
  function exportAfter(...lengths) {
    const log = new AuditLog((text) => text);
    log.open(folder);
    for (const length of lengths) log.add({ person, action: 'a', outcome: 'ok', arguments: 'x'.repeat(length) });
    log.open(folder);
    return JSON.parse(log.export('json'));
  }
  const full = exportAfter(200, 201, ...Array(49_998).fill(1));
  expect([full.dropped, full.entries.length]).toEqual([0, 50_000]);
  expect(full.entries.slice(0, 2).map((entry) => entry.arguments)).toEqual(['x'.repeat(200), `${'x'.repeat(200)}…`]);
  const { dropped, entries } = exportAfter(1);
  expect([dropped, entries[0].n, entries.at(-1).n]).toEqual([1, 2, 50_001]);
});
