// For `node --import`: a clock that the test moves. SIGUSR2 skips the milliseconds in the file SKIP_FILE, and then
// reports the bytes in buffers on stderr. With CLOCK_STILL, no other time passes for what counts a rate.

import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** Shorter timers, such as a heartbeat's, keep real time. */
const LONG_MS = 40_000;
const real = { setTimeout, clearTimeout, now: performance.now.bind(performance) };
const waiting = new Map();
let skipped = 0;
let still = Boolean(process.env.CLOCK_STILL);

performance.now = () => skipped + (still ? 0 : real.now());
// Stopping a server takes time.
process.prependListener('SIGTERM', () => (still = false));

globalThis.setTimeout = (run, ms, ...args) => {
  const timer = real.setTimeout(run, ms, ...args);
  if (!(ms >= LONG_MS)) return timer;
  timer.refresh = () => (waiting.set(timer, { due: skipped + ms, fire: () => run(...args) }), timer);
  return timer.refresh();
};
globalThis.clearTimeout = (timer) => (waiting.delete(timer), real.clearTimeout(timer));

process.on('SIGUSR2', () => {
  skipped += Number(readFileSync(process.env.SKIP_FILE, 'utf8'));
  for (const [timer, { due, fire }] of waiting) {
    if (due > skipped) continue;
    clearTimeout(timer);
    fire();
  }
  setFlagsFromString('--expose-gc');
  runInNewContext('gc(); gc()');
  console.error(`BUFFERS ${process.memoryUsage().arrayBuffers}`);
});
