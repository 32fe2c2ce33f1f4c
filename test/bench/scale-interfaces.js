// Measures one row of the section `scale` through one interface, on processes of its own.
//
// A row has `work`, `size`, and a `page`, `socket` or `terminal` for each interface with the feature. That gets a driver
// and the size, prepares, and returns the action to measure. A row may have `script`, `servers` and `flags`, which get
// the size; `ownerOnly`; and `timesTheLoad`, where the work starts as the page loads, so the action opens the page.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GANGWAY, config, entry, gangway, later, scratch, serve } from '../support/gangway.js';
import { clientsOf } from '../support/room.js';
import { reseed } from './scale-inputs.js';
import { pageDriver } from './scale-page.js';
import { scriptWith } from './scale-script.js';
import { usageOf } from './scale-usage.js';

const PERMISSIONS = { guests: { allow: ['*'] }, model: { allow: ['*'] } };

/** Writes the row's servers. `file` writes a scratch file, and `play` the script for later starts of them. */
function stage(row, size) {
  reseed();
  const folder = scratch();
  const file = (name, content) => (writeFileSync(join(folder, name), content), join(folder, name));
  const play = (own) => file('script.json', JSON.stringify(scriptWith(own)));
  const words = [process.execPath, join(import.meta.dirname, 'scale-server.js'), play(row.script?.(size))];
  // With a secret, so that a guest's results are masked.
  const server = entry(words, { env: { API_KEY: 'the-key-of-the-owner' } });
  const servers = Object.fromEntries((row.servers?.(size) ?? ['s']).map((name) => [name, server]));
  const sources = config(servers, { permissions: PERMISSIONS });
  return { file, play, sources, flags: row.flags?.(size, file) ?? [] };
}

const share = ({ sources, flags }) => serve([...sources, ...flags, '--share', '--host', '127.0.0.1']);

/** An action that times itself, free of the driver's delays, resolves with `{ ms }`. */
async function timed(action) {
  const start = performance.now();
  return (await action())?.ms ?? performance.now() - start;
}

async function measure(action, { child: { pid } }) {
  const before = usageOf(pid);
  const ms = await timed(action);
  const { cpu, peak } = usageOf(pid);
  return { ms, cpu: cpu - before.cpu, peak };
}

async function onPage(row, size, { role, context }) {
  const staged = stage(row, size);
  const bridge = await share(staged);
  const driver = await pageDriver(context, role === 'owner' ? bridge.url : bridge.guestUrl);
  if (!row.timesTheLoad) await driver.open();
  const action = await row.page({ ...staged, ...driver }, size);
  const figures = await driver.watch();
  const { ms, cpu } = await measure(action, bridge);
  const tab = await figures();
  return { ...tab, ms, cpu: cpu + tab.cpu };
}

async function overSocket(row, size, { role }) {
  const bridge = await share(stage(row, size));
  async function connect(name) {
    const client = await clientsOf(`${bridge.origin}/`).plain(
      name,
      role === 'owner' ? bridge.token : bridge.guestToken,
    );
    const capabilities = { elicitation: {}, sampling: {} };
    const clientInfo = { name: 'bench', version: '1.0.0' };
    async function ask(method, params) {
      const { result, error } = await client.request(method, params);
      if (error) throw new Error(`${method}: ${error.message}`);
      return result;
    }
    await ask('initialize', { protocolVersion: '2025-11-25', capabilities, clientInfo });
    client.notify('notifications/initialized');
    return { client, ask };
  }
  return measure(await row.socket({ connect, ...(!row.servers && (await connect('s'))) }, size), bridge);
}

async function inTerminal(row, size) {
  const staged = stage(row, size);
  const env = {
    NODE_OPTIONS: `--import ${import.meta.resolve('./scale-usage.js')}`,
    USAGE_FILE: staged.file('usage.json', ''),
  };
  function expect(output, wanted, args) {
    if (!output.includes(wanted))
      throw new Error(`gangway ${args[0]} did not print "${wanted}": ${output.slice(-500)}`);
  }
  async function run(args, wanted, input) {
    const { stdout, stderr } = await gangway([...args, ...staged.sources], { env, input });
    expect(stdout + stderr, wanted, args);
  }
  /** On a pseudo-terminal, where it says yes to each question and leaves each field as it is. */
  async function converse(args, wanted) {
    const command = [process.execPath, GANGWAY, ...args, ...staged.sources].map((word) => `'${word}'`).join(' ');
    const options = { env: { ...process.env, ...env, GANGWAY_HOME: scratch() } };
    const child = spawn('script', ['-qec', command, '/dev/null'], options);
    later(() => child.kill());
    let output = '';
    child.stdout.on('data', (chunk) => {
      output += chunk;
      if (/(\[y\/N]|\):) $/.test(chunk)) child.stdin.write(output.endsWith('] ') ? 'y\n' : '\n');
    });
    await once(child, 'close');
    expect(output, wanted, args);
  }
  const ms = await timed(await row.terminal({ ...staged, run, converse }, size));
  return { ms, ...JSON.parse(readFileSync(env.USAGE_FILE, 'utf8')) };
}

export const INTERFACES = [
  { name: 'page, owner', via: 'page', role: 'owner', measure: onPage },
  { name: 'page, guest', via: 'page', role: 'guest', measure: onPage },
  { name: 'socket, owner', via: 'socket', role: 'owner', measure: overSocket },
  { name: 'socket, guest', via: 'socket', role: 'guest', measure: overSocket },
  { name: 'terminal', via: 'terminal', role: 'owner', measure: inTerminal },
];
