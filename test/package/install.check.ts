import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { official, ROOT, scratch } from '../support/gangway.js';
import { openGangway, runTool, textOf } from '../support/page.ts';

const npm = (args, cwd) => execFileSync('npm', args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

function packed() {
  const folder = scratch();
  npm(['pack', '--loglevel=warn', '--pack-destination', folder], ROOT);
  return join(folder, readdirSync(folder)[0]);
}

test.each([
  ['npm pack', packed],
  ['a git URL', () => `git+${pathToFileURL(ROOT)}`],
])('installed from %s, it does the main job', { timeout: 600_000 }, async (_, source) => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'package.json'), '{}');
  npm(['install', '--no-audit', '--no-fund', source()], cwd);
  const bin = join(cwd, 'node_modules/.bin/gangway');
  expect(
    execFileSync(bin, ['call', 'workspace', 'count_lines', 'path=welcome.txt'], {
      cwd,
      encoding: 'utf8',
      env: { PATH: process.env.PATH, GANGWAY_HOME: cwd },
    }),
  ).toContain('2');
  const { page } = await openGangway(['--', ...official('everything')], { bin, cwd });
  await textOf(await runTool(page, 'echo', { message: 'installed' })).toContain('Echo: installed');
});
