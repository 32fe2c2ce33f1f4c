import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { config, entry, fixture, scratch } from '../support/gangway.js';
import { openGangway, openPage, runTool, seriousFindings, textOf, tree } from '../support/page.ts';

const [NODE, FAULTY] = fixture('faulty');
const main = (page) => page.getByRole('main');
const diagnosis = (page) => page.getByRole('group', { name: 'Diagnosis' });
const open = async (server, options = {}) => (await openGangway(config({ mine: server }), options)).page;

async function mend(page, button) {
  await diagnosis(page).getByRole('button', { name: button }).click();
  await textOf(await runTool(page, 'go')).toMatch(/done|ñ語🦊/);
  expect(await diagnosis(page).count()).toBe(0);
}

/** Writes a script that stands in for a program, and returns the environment in which it is found. */
function standIn(program, script) {
  const folder = scratch();
  writeFileSync(join(folder, program), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { PATH: `${folder}${delimiter}${process.env.PATH}` };
}

test('a missing command is named, and another can be typed', async () => {
  const page = await open({ command: 'no-such-node', args: [FAULTY] });
  await textOf(main(page)).toMatch(/"no-such-node" was not found[^]*No folder on the PATH/);
  expect(await seriousFindings(page)).toEqual([]);
  await page.getByLabel('Another command').fill(NODE);
  await mend(page, 'Use this command');
});

test('a missing folder is told from a missing command, and the fix says what to change in the unchanged file', async () => {
  const words = config({ mine: entry(fixture('faulty'), { cwd: 'nowhere' }) });
  const written = readFileSync(words[1], 'utf8');
  const { page } = await openGangway(words);
  await textOf(main(page)).toMatch(/nowhere does not exist[^]*The folder is at fault/);
  await textOf(diagnosis(page)).toContain(`To keep it, remove "cwd" in ${words[1]}`);
  await mend(page, 'Run it without "cwd"');
  expect(readFileSync(words[1], 'utf8')).toBe(written);
});

test.each([
  ['is not executable', 0o644, ''],
  ['ends in CRLF', 0o755, '#!/bin/sh\r\n'],
])('a script that %s is run through its interpreter', async (cause, mode, shebang) => {
  const command = join(scratch(), 'server.mjs');
  writeFileSync(command, `${shebang}await import(${JSON.stringify(FAULTY)});`, { mode });
  const page = await open({ command });
  await textOf(main(page)).toContain(cause);
  await mend(page, 'Run it with node');
});

test('a withheld variable is passed with one press, and its value is never shown', async () => {
  const page = await open(entry(fixture('unruly', 'needs-env')), { env: { ORCHARD_API_KEY: 'apples-and-pears' } });
  await textOf(diagnosis(page)).toContain('The whitelist kept ORCHARD_API_KEY');
  expect(await page.content()).not.toContain('apples-and-pears');
  await mend(page, 'Pass ORCHARD_API_KEY');
});

test('printing to stdout is shown with the line, and how to log in that language', async () => {
  const page = await open(entry(fixture('unruly', 'chatty')));
  await main(page).getByRole('link', { name: 'mine' }).click();
  await textOf(diagnosis(page)).toMatch(/prints to stdout[^]*warming up[^]*console\.error/);
});

test('a reply with no newline is shown, with how to write one', async () => {
  const card = await runTool(await open(entry(fixture('awkward', 'no-newline'))), 'go');
  await textOf(card).toMatch(/no newline after it[^]*"result"[^]*process\.stdout\.write/);
});

test('a reply that is never flushed is suspected while the person waits', async () => {
  const env = standIn('python3', `exec "${NODE}" "${FAULTY}" buffered`);
  const page = await open({ command: 'python3', args: ['server.py'] }, { env });
  await textOf(diagnosis(page)).toMatch(/output buffer[^]*flush=True/);
  await textOf(main(page)).toContain('Waiting for the server to answer');
  await mend(page, 'Turn off Python’s buffering');
});

test('docker run without -i gets it', async () => {
  const env = standIn('docker', `[ "$2" = -i ] || exec </dev/null\nexec "${NODE}" "${FAULTY}"`);
  const page = await open({ command: 'docker', args: ['run', '--rm', 'orchard', '-i'] }, { env });
  await textOf(diagnosis(page)).toContain('docker run has no -i');
  await mend(page, 'Add -i');
});

test('a server that speaks HTTP is recognised while the person waits, and can be started on stdio', async () => {
  const page = await open(entry(fixture('faulty', '--transport=http')));
  await textOf(diagnosis(page)).toMatch(/speak HTTP[^]*Listening on http:\/\/127\.0\.0\.1:\d+/);
  await mend(page, 'Start it with --transport=stdio');
});

test('a server that speaks HTTP can be added by its URL', async () => {
  const page = await open(entry(fixture('faulty', '--transport=http')));
  await page.getByRole('button', { name: /^Add http:.*\/mcp$/ }).click();
  await textOf(main(page)).toMatch(/mine-http[^]*faulty 1\.0\.0/);
  await textOf(await runTool(page, 'go')).toContain('done');
});

test('a version that Gangway does not speak is named, and a forced one can be negotiated', async () => {
  const future = await open(entry(fixture('awkward', 'version', '2031-01-01')));
  await textOf(main(future)).toMatch(/2031-01-01[^]*no protocol version in common/);
  const forced = await open(entry(fixture('faulty'), { handshake: 'modern' }));
  await textOf(diagnosis(forced)).toContain('demands the modern handshake');
  await mend(forced, 'Negotiate the version');
});

test('a crash loop is named with its stderr', async () => {
  const page = await open(entry(fixture('faulty', 'crashing')));
  const crashLoop = page.locator('[data-id="crash-loop"]');
  await expect
    .poll(
      async () => {
        const looping = await crashLoop.isVisible();
        if (!looping) await page.getByRole('button', { name: 'Try again' }).click();
        return looping;
      },
      { interval: 1500, timeout: 60_000 },
    )
    .toBe(true);
  await textOf(main(page)).toMatch(/The database is locked[^]*crashed \d times in a row[^]*twice as long/);
});

test('a guest gets neither a diagnosis nor a check', async () => {
  const { bridge } = await openGangway([
    ...config({ mine: { command: 'no-such-node' } }),
    '--share',
    '--host',
    '127.0.0.1',
  ]);
  const guest = await openPage(bridge.guestUrl);
  await tree(guest).getByText('mine').click();
  await textOf(main(guest)).toContain('The owner can see why');
  expect(await main(guest).innerText()).not.toMatch(/no-such-node|PATH|Check/);
});
