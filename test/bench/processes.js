// Starts the programs that are measured, and reads their memory.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { GANGWAY, ROOT, later, scratch } from '../support/gangway.js';

export const WORKLOAD = join(ROOT, 'test/fixtures/servers/workload.mjs');

export const INITIALIZE = {
  protocolVersion: '2025-11-25',
  capabilities: {},
  clientInfo: { name: 'bench', version: '1.0.0' },
};

export const execute = promisify(execFile);

/** A first start each time: no saved state, and nothing from the environment of whoever runs the benchmark. */
export function cleanEnv() {
  const home = scratch();
  return { PATH: process.env.PATH, HOME: home, GANGWAY_HOME: home };
}

/** Starts a Node program, and waits until it prints a line that matches `ready`. */
export async function start(node, args, ready, env = {}) {
  const child = spawn(node, args, { env: { ...cleanEnv(), ...env } });
  const exited = once(child, 'exit');
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr = (stderr + chunk).slice(-2000)));

  const stop = async () => {
    child.kill();
    const insist = setTimeout(() => child.kill('SIGKILL'), 5000);
    await exited.finally(() => clearTimeout(insist));
  };
  later(stop);
  const giveUp = setTimeout(stop, 30_000);
  const match = await new Promise((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) => ready.test(line) && resolve(ready.exec(line)[0]));
    exited.then(() => reject(new Error(`${args.join(' ')} was never ready.\n${stderr}`)), reject);
  }).finally(() => clearTimeout(giveUp));
  return { pid: child.pid, match, stop };
}

/** Gangway on the workload, as a person starts it. */
export async function startGangway(node, workloadArgs = []) {
  const args = [GANGWAY, '--no-open', '--json', '--port', '0', '--', node, WORKLOAD, ...workloadArgs];
  const { match, ...host } = await start(node, args, /^\{.*/);
  return { ...host, ...JSON.parse(match) };
}

/** For a peer that cannot take any free port by itself. */
export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Resident memory in MiB: of a host's own process, and with whatever it has started besides the workload. */
export async function memoryOf(pid) {
  const { stdout } = await execute('ps', ['-Aww', '-o', 'pid=,ppid=,rss=,args=']);
  const all = stdout.split('\n').map((line) => {
    const [id, parent, kib] = line.trim().split(/\s+/, 3).map(Number);
    return { id, parent, mib: kib / 1024, isWorkload: line.includes(WORKLOAD) };
  });
  const withHelpers = ({ id, mib }) =>
    all
      .filter((other) => other.parent === id && !other.isWorkload)
      .reduce((sum, child) => sum + withHelpers(child), mib);
  const host = all.find(({ id }) => id === pid);
  if (!host) throw new Error(`Process ${pid} ended while it was being measured.`);
  return { own: host.mib, withHelpers: withHelpers(host) };
}
