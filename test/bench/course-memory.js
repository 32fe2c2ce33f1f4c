// The memory that a room takes once every learner has used each server of the bundled course. Linux only.
//
//   node test/bench/course-memory.js [LEARNERS]

import { readFileSync } from 'node:fs';
import { freemem } from 'node:os';
import { cleanUp } from '../support/gangway.js';
import { MODERN } from '../support/room.js';
import { teach } from '../support/workshop.js';

const count = Number(process.argv[2] ?? 200);
const CALLS = {
  workspace: [['list_directory'], ['count_lines', { path: 'welcome.txt' }]],
  hello: [['hello_world', { name: 'Ada' }]],
  showcase: [
    ['add_note', { text: 'Remember me' }],
    ...['stdio', 'sse-2024', 'streamable-2025', 'streamable-2026'].map((transport) => [
      'trace_transport',
      { transport },
    ]),
  ],
};

const proc = (pid, file) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
const mib = (pids, keys) =>
  pids
    .flatMap((pid) => [...proc(pid, 'status').matchAll(new RegExp(`^(?:${keys}):\\s+(\\d+)`, 'gm'))])
    .reduce((sum, [, size]) => sum + size / 1024, 0);

async function learn(room, name) {
  const { token } = await room.learner(name);
  for (const [server, calls] of Object.entries(CALLS)) {
    const client = await room.channel(server, token);
    if (server === 'workspace') await client.initialize();
    else client.meta = MODERN;
    await client.request('tools/list');
    for (const [tool, args] of calls) {
      const reply = await client.call(tool, args);
      if (!reply.result || reply.result.isError) throw new Error(`${tool} failed: ${JSON.stringify(reply)}`);
    }
  }
}

try {
  const freeBefore = freemem();
  const room = await teach('course');
  await Promise.all(Array.from({ length: count }, (_, n) => learn(room, `Learner ${n + 1}`)));
  const { pid } = room.child;
  const children = proc(pid, `task/${pid}/children`).trim().split(' ');
  const groups = Object.keys(CALLS).map((server) => [
    server,
    children.filter((child) => proc(child, 'cmdline').includes(`${server}.js`)),
  ]);
  const rows = [...groups, ['bridge', [pid]], ['all', [pid, ...children]]].map(([name, pids]) => ({
    name,
    processes: pids.length,
    'private MiB': Math.round(mib(pids, 'RssAnon|VmSwap|VmPTE')),
    'resident MiB': Math.round(mib(pids, 'VmRSS')),
  }));
  console.table(rows);
  console.log(`Free memory went from ${Math.round(freeBefore / 2 ** 20)} to ${Math.round(freemem() / 2 ** 20)} MiB.`);
} finally {
  await cleanUp();
}
