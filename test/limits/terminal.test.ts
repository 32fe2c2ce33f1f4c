import { expect, test } from 'vitest';
import { KEPT_LINES, withLine } from '../../shared/console/recall.ts';
import { LIMITS } from '../../shared/limits.ts';
import { fixture, spawnGangway } from '../support/gangway.js';
import { movableClock } from './capped.ts';

test('a call waits for 60 s, and is then cancelled', async () => {
  const clock = movableClock();
  const running = spawnGangway(['call', 'wait', '--verbose', '--', ...fixture('extreme')], { env: clock.env });
  await expect.poll(() => running.output.stderr).toContain('tools/call');
  await clock.skip(running, LIMITS.timeoutMs - 1);
  await clock.skip(running, 0);
  expect(running.output.stderr).not.toContain('cancelled');
  await clock.skip(running, 1);
  expect(await running.exited).toMatchObject({ code: 4, stderr: expect.stringContaining('within 60 s') });
  expect(running.output.stderr).toContain('notifications/cancelled');
});

test('the console recalls 200 lines', () => {
  const oldestOf = (count) =>
    Array.from({ length: count }, (_, n) => `line ${n}`)
      .reduce(withLine, [])
      .at(-1);
  expect([oldestOf(KEPT_LINES), oldestOf(KEPT_LINES + 1)]).toEqual(['line 0', 'line 1']);
});
