// What `gangway call` adds to a server's own start. Both are timed from the spawn to the exit.
import { GANGWAY } from '../support/gangway.js';
import { INITIALIZE, WORKLOAD, cleanEnv, execute } from './processes.js';
import { Samples, atMost, inTurn, printTable } from './table.js';

const node = process.execPath;

const ROWS = [
  { id: 'total', work: 'start, one call, exit', unit: 'ms' },
  { id: 'added', work: 'added by `gangway call`', unit: 'ms', target: atMost(150, 'ms') },
];

const BY_HAND = [
  { id: 1, method: 'initialize', params: INITIALIZE },
  { method: 'notifications/initialized' },
  { id: 2, method: 'tools/call', params: { name: 'count' } },
].map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

const WAYS = [
  { name: 'Gangway', args: [GANGWAY, 'call', 'workload', 'count', '--', node, WORKLOAD], input: '' },
  { name: 'the server alone', args: [WORKLOAD], input: BY_HAND.join('') },
];

async function timeCall({ name, args, input }) {
  const env = cleanEnv();
  const started = performance.now();
  const running = execute(node, args, { env, timeout: 30_000 });
  running.child.stdin.end(input);
  const { stdout } = await running;
  if (!stdout.includes('COUNT-1;')) throw new Error(`No result came from ${name}, but: ${stdout}`);
  return performance.now() - started;
}

export async function run({ runs = 15 } = {}) {
  const samples = new Samples();
  for (let run = 0; run < runs; run++) {
    for (const way of inTurn(WAYS, run)) samples.add(way.name, { total: await timeCall(way) });
    const [through, alone] = WAYS.map(({ name }) => samples.of(name, 'total').at(-1));
    samples.add('Gangway', { added: through - alone });
  }
  const title = `The terminal (Node ${process.version}; medians, runs: ${runs})`;
  printTable(
    title,
    WAYS.map(({ name }) => name),
    ROWS,
    samples,
  );
}
