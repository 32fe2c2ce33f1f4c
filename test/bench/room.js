// A room fills within 2 s, and everyone calls once a second. Each guest does what a page does, on real sockets.
// Then one guest misbehaves, in one way after another, while another keeps calling.
//
//   node test/bench/room.js [GUESTS]

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import { cleanUp, entry, official } from '../support/gangway.js';
import { MODERN, server, venue } from '../support/room.js';
import { execute } from './processes.js';
import { Samples, atMost, printTable } from './table.js';
import { WAYS } from './unruly-guest.js';

const JOINING_MS = 2000;
/** How long the calls go on after the last guest has a first result. */
const STEADY_MS = 3000;
const PATIENCE_MS = 120_000;
const UNRULY_MS = 6000;

const percentile = (values, p) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * p) - 1];

/** Without those that have ended, and that nobody has reaped. */
function processes() {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' }).trim().split('\n');
  return rows.map((row) => row.trim().split(/\s+/)).filter(([, , state]) => !state.startsWith('Z'));
}

const memoryOf = async ({ child }) => (await execute('ps', ['-o', 'rss=', '-p', child.pid])).stdout / 1024;

async function enter(bridge) {
  const { token, message } = await bridge.join({ invitation: bridge.guestToken });
  if (!token) throw new Error(message);
  const [, guest] = await Promise.all([bridge.control(token), bridge.channel('s', token)]);
  await guest.request('server/discover', { _meta: MODERN });
  await guest.initialize();
  await guest.request('tools/list');
  return guest;
}

async function measure(guests, config, flags) {
  const place = venue({ mcpServers: { s: config }, permissions: { guests: { allow: ['mcp__s__echo'] } } });
  try {
    const bridge = await place.start(['--share', ...flags]);
    await bridge.control(bridge.token);
    const early = await enter(bridge);
    const [latencies, firstResults, errors, crossTalk, sizes] = [[], [], [], [], []];
    const began = performance.now();
    let endsAt = began + PATIENCE_MS;

    /** Calls `work` at this pace until the run is over. */
    async function every(ms, work) {
      for (let n = 0; performance.now() < endsAt; n++) await Promise.all([work(n), sleep(ms)]);
    }
    async function echo(guest, name, n) {
      const message = `<${name}:${n}>`;
      if (!(await guest.text('echo', { message })).includes(message)) crossTalk.push(message);
    }
    async function attend(index) {
      await sleep((index * JOINING_MS) / guests);
      const guest = await enter(bridge);
      await every(1000, async (n) => {
        await echo(guest, `g${index}`, n);
        if (n === 0 && firstResults.push(performance.now() - began) === guests) endsAt = performance.now() + STEADY_MS;
      });
      crossTalk.push(...guest.lines.filter((line) => /<g\d+:/.test(line) && !line.includes(`<g${index}:`)));
    }
    const work = [
      every(60, async (n) => {
        const sent = performance.now();
        await echo(early, 'early', n);
        latencies.push(performance.now() - sent);
      }),
      every(500, async () => sizes.push(await memoryOf(bridge))),
      ...Array.from({ length: guests }, (_, index) => attend(index)),
    ].map((each) => each.catch((error) => errors.push(error.message)));
    await Promise.race([Promise.all(work), sleep(PATIENCE_MS + STEADY_MS, undefined, { ref: false })]);

    const children = new Set(processes().flatMap(([pid, parent]) => (Number(parent) === bridge.child.pid ? pid : [])));
    await bridge.stop();
    const left = () => processes().filter(([pid]) => children.has(pid)).length;
    // The watchdog leaves after the bridge.
    for (let tries = 0; tries < 30 && left() > 0; tries++) await sleep(100);
    if (errors.length > 0) console.error(errors[0]);
    return {
      all: firstResults.length === guests ? Math.max(...firstResults) / 1000 : Infinity,
      p99: percentile(latencies, 0.99),
      memory: Math.max(...sizes),
      errors: errors.length,
      crossTalk: crossTalk.length,
      left: left(),
    };
  } finally {
    await cleanUp();
  }
}

async function besideUnruly(way) {
  // With a secret, so that there is something to mask.
  const s = { ...server('workload'), env: { API_KEY: 'the-key-of-the-owner' } };
  try {
    const bridge = await venue({ mcpServers: { s }, permissions: { guests: { allow: ['*'] } } }).start();
    const guest = await enter(bridge);
    const { token } = await bridge.join({ invitation: bridge.guestToken });
    const workerData = { base: bridge.base, token, way, forMs: UNRULY_MS };
    await once(new Worker(new URL('unruly-guest.js', import.meta.url), { workerData }), 'message');
    const [latencies, sizes] = [[], []];
    const endsAt = performance.now() + UNRULY_MS;
    const sampling = (async () => {
      for (; performance.now() < endsAt; await sleep(250)) sizes.push(await memoryOf(bridge));
    })();
    for (; performance.now() < endsAt; await sleep(60)) {
      const sent = performance.now();
      await guest.text('echo', { message: 'still here' });
      latencies.push(performance.now() - sent);
    }
    await sampling;
    return { [way]: Math.max(...latencies), [`${way}/memory`]: Math.max(...sizes) };
  } finally {
    await cleanUp();
  }
}

export async function runUnruly(runs = 1) {
  const samples = new Samples();
  for (let n = 0; n < runs; n++) for (const way of Object.keys(WAYS)) samples.add('Gangway', await besideUnruly(way));
  const rows = Object.keys(WAYS).flatMap((way) => [
    { id: way, work: `Slowest call beside one who ${way}`, unit: 'ms', target: atMost(50, 'ms') },
    { id: `${way}/memory`, work: '… peak memory of the bridge', unit: 'MiB' },
  ]);
  printTable('One guest who floods, stalls or sends past a limit', ['Gangway'], rows, samples);
}

const rowsFor = (seconds) => [
  { id: 'all', work: 'All have a result', unit: 's', target: atMost(seconds, 's') },
  { id: 'p99', work: 'p99 of a guest who is already in', unit: 'ms', target: atMost(50, 'ms') },
  { id: 'memory', work: 'Peak memory of the bridge', unit: 'MiB', target: atMost(150, 'MiB') },
  { id: 'errors', work: 'Errors', target: atMost(0) },
  { id: 'crossTalk', work: 'Replies to the wrong guest', target: atMost(0) },
  { id: 'left', work: 'Processes left afterwards', target: atMost(0) },
];

export async function run({ guests = 200, runs = 1 } = {}) {
  const workload = server('workload');
  for (const [title, seconds, config, flags] of [
    ['workload.mjs, a process each', 8, workload, []],
    ['workload.mjs, shared', 3, { ...workload, process: 'shared' }, []],
    // One more seat, for the guest who is already in.
    ['server-everything, warm seats', 5, entry(official('everything')), ['--seats', String(guests + 1)]],
  ]) {
    const samples = new Samples();
    for (let n = 0; n < runs; n++) samples.add('Gangway', await measure(guests, config, flags));
    printTable(`${guests} guests on ${title}`, ['Gangway'], rowsFor(seconds), samples);
  }
  await runUnruly(runs);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await run({ guests: Number(process.argv[2] ?? 200) });
