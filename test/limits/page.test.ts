import { expect, test } from 'vitest';
import { LIMITS } from '../../shared/limits.ts';
import { config, entry, fixture } from '../support/gangway.js';
import { openGangway, outcome, runTool, textOf } from '../support/page.ts';

test('a reply 500 levels deep is shown, a deeper one fails by name, and the page carries on', async () => {
  const servers = { x: entry(fixture('extreme')), listless: entry(fixture('extreme', '--schema-depth=10000')) };
  const { page } = await openGangway(config(servers));
  // The message and its result are two of the levels.
  expect(await outcome(await runTool(page, 'deep', { n: LIMITS.jsonDepth - 2 }))).toBe('done');
  await textOf(await runTool(page, 'deep', { n: LIMITS.jsonDepth - 1 })).toContain('more than 500 levels');
  await textOf(await runTool(page, 'deep_integer', { n: 10_000 })).toContain('more than 500 levels');
  await textOf(await runTool(page, 'deep_log', { n: 10_000 })).toContain('DEEP 10000');
});

test('a schema as deep as a list allows gets a form', async () => {
  const { page } = await openGangway(['--', ...fixture('extreme', '--schema-depth=247')]);
  await textOf(await runTool(page, 'deep_schema')).toContain('READ');
});
