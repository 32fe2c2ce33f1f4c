import { expect, test } from 'vitest';
import { LoopGuard, ROW_GAP_MS } from '../../../bridge/author/loop-guard.ts';

/** Plays changes of one file at these times, and one more `writesAfter` ms after each restart, for ten minutes. */
function play(file, changes, writesAfter?) {
  const guard = new LoopGuard();
  const [restarts, verdicts] = [[], []];
  const restart = (at) => {
    guard.restarted(at);
    restarts.push(at);
    if (writesAfter) changes.push(at + writesAfter);
  };
  while (changes[0] < 600_000) {
    const at = changes.shift();
    verdicts.push(guard.judge(file, at));
    const quietAt = at + ROW_GAP_MS;
    if (verdicts.at(-1) === 'restart') restart(at);
    else if (!(changes[0] < quietAt) && guard.release().length) restart(quietAt);
    changes.sort((a, b) => a - b);
  }
  return { restarts, verdicts };
}

const every = (ms, count) => Array.from({ length: count }, (_, n) => n * ms);

test.each([600, 1000, 2000, 2900])('autosave every %i ms for a minute is never ignored', (ms) => {
  const saves = every(ms, Math.ceil(60_000 / ms));
  const { restarts, verdicts } = play('server.py', [...saves]);
  expect(verdicts).not.toContain('ignore');
  expect(restarts).toEqual(saves.toSpliced(10, 1));
});

test.each([100, 1000])('however many saves come %i ms apart, the last has a restart', (ms) => {
  for (let count = 1; count < 130; count++)
    expect(play('tools.json', every(ms, count)).restarts.at(-1)).toBeGreaterThanOrEqual((count - 1) * ms);
});

test.each([50, 700, 2500])('a file that is written %i ms after each start ends its loop', (ms) => {
  const { restarts, verdicts } = play('state.json', [0], ms);
  expect([restarts.length, verdicts.at(-1)]).toEqual([11, 'ignore']);
});

test('a later change of such a file is one restart', () => {
  expect(play('state.json', [0, 60_000], 100).restarts.filter((at) => at >= 60_000)).toEqual([60_000]);
});

test.each([
  ['out.log', 1000, 10],
  ['state.json', 100, 10],
  ['state.json', 1000, 119],
])('%s, written by a timer every %i ms, has %i restarts', (file, ms, count) => {
  expect(play(file, every(ms, 10_000)).restarts).toHaveLength(count);
});
