import fc from 'fast-check';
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

/** Plays an hour of a server that writes at these ms after each start until it is restarted, beside these saves. */
function playServer(writesOf, saves = [0]) {
  const guard = new LoopGuard();
  const [restarts, ignored] = [[], []];
  let [writes, quietAt] = [[], Infinity];
  const restart = (at) => {
    guard.restarted(at);
    writes = writesOf(restarts.push(at)).map((ms) => at + ms);
  };
  for (let at; (at = Math.min(saves[0] ?? Infinity, writes[0] ?? Infinity, quietAt)) < 3_600_000;) {
    if (at === quietAt) {
      quietAt = Infinity;
      if (guard.release().length) restart(at);
      continue;
    }
    (at === saves[0] ? saves : writes).shift();
    const verdict = guard.judge('state.json', at);
    quietAt = verdict === 'restart' ? Infinity : at + ROW_GAP_MS;
    if (verdict === 'restart') restart(at);
    if (verdict === 'ignore') ignored.push(at);
  }
  return { restarts, ignored };
}

const timer = (first, ms) => every(ms, 3_600_000 / ms).map((at) => first + at);

test.each([
  ['3.1 s after it starts', () => [3100], 11],
  ['a minute after it starts', () => [60_000], 11],
  ['about 3 s after it starts', (run) => [2800 + (run % 3) * 200], 13],
  ['about 8 s after it starts', (run) => [7500 + (run % 3) * 500], 11],
  ['twice in each run', () => [4000, 9000], 13],
  ['every 5 s', () => timer(5000, 5000), 11],
  ['every 5 s, after a slow start', () => timer(7000, 5000), 13],
  ['every second, after a slow start', () => timer(4000, 1000), 13],
])('a server that writes its file %s is not restarted for ever', (_, writesOf, most) => {
  const { restarts, ignored } = playServer(writesOf);
  expect(restarts.length).toBeLessThanOrEqual(most);
  expect(ignored.at(-1)).toBeGreaterThan(restarts.at(-1));
});

test('a save of the file that a slow server writes is one restart', () => {
  const { restarts } = playServer(() => [5000], [0, 200_000, 300_000]);
  expect(restarts.filter((at) => at >= 200_000)).toEqual([200_000, 300_000]);
});

const expectEachRestarts = (saves) => {
  const { restarts, ignored } = playServer(() => [], [...saves]);
  expect(ignored).toEqual([]);
  expect(saves.filter((save) => !restarts.some((at) => at >= save && at <= save + 2 * ROW_GAP_MS))).toEqual([]);
};

test.each([3001, 3100, 3200, 3500, 4000, 5000, 10_000, 60_000])(
  'a save every %i ms, by the clock, always has its restart',
  (ms) => {
    expectEachRestarts(every(ms, 55));
    // A formatter writes it once more.
    expectEachRestarts(every(ms, 55).flatMap((at) => [at, at + 150]));
  },
);

test('so has each save of a person who works in a rhythm', () => {
  const gaps = fc.array(fc.noBias(fc.integer({ min: 4000, max: 8000 })), { minLength: 100, maxLength: 100 });
  fc.assert(
    fc.property(gaps, (all) => {
      let at = 0;
      expectEachRestarts(all.map((gap) => (at += gap)));
    }),
    { seed: 1, numRuns: 50 },
  );
});
