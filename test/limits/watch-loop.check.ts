// It takes most of a minute for a slow server to show that it is the one who writes.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { project } from '../support/authoring.js';
import { config, serve } from '../support/gangway.js';
import { clientsOf } from '../support/room.js';

const SERVER = `
  const { appendFileSync } = require('node:fs');
  appendFileSync('starts', 'x');
  setInterval(() => appendFileSync('src/state.json', ' '), 4000);
  process.stdin.resume().on('end', () => process.exit());`;

test('a server that writes a watched file every 4 s is left running, and a save still restarts it', async () => {
  const { folder, define } = project();
  const bridge = await serve(
    config({ w: { command: process.execPath, args: ['-e', SERVER], cwd: folder, watch: ['src/**'] } }),
  );
  const clients = clientsOf(`${bridge.origin}/`);
  const owner = await clients.control(bridge.token);
  await clients.channel('w', bridge.token);
  await expect
    .poll(() => owner.last['watch.state'][0].problem, { timeout: 150_000 })
    .toMatch(/state\.json changes with every restart.*"!src\/state\.json"/);
  const starts = () => readFileSync(join(folder, 'starts')).length;
  const before = starts();
  await sleep(9000);
  expect(starts()).toBe(before);
  define('Welcome');
  await expect.poll(starts).toBeGreaterThan(before);
}, 200_000);
