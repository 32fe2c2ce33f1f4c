import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { legacy, listen } from '../fixtures/http-server.ts';
import { GREET, project } from '../support/authoring.js';
import { config, entry, fixture, gangway, official, scratch } from '../support/gangway.js';

async function check(words, flags = [], options = {}) {
  const run = await gangway(['check', '--json', ...flags, ...(words.length ? ['--', ...words] : [])], options);
  const report = JSON.parse(run.stdout);
  const checks = report.servers.flatMap((server) => server.checks);
  const found = checks.flatMap(({ id, findings }) => findings.map(({ level, reason }) => `${level} ${id}: ${reason}`));
  return { ...run, report, checks, found };
}

test('the bundled examples and server-filesystem pass, with no warning', async () => {
  const examples = await check([], ['--strict']);
  expect(examples).toMatchObject({ code: 0, found: [], report: { version: 1, ok: true } });
  expect(examples.report.servers.map(({ name }) => name)).toEqual(['workspace', 'hello', 'showcase']);
  expect(await check(official('filesystem', scratch()), ['--strict'])).toMatchObject({ code: 0, found: [] });
});

test.each([
  ['windows', 1, /^fail stdout: .*byte order mark/],
  ['windows', 1, /^fail stdout: .*blank lines/],
  ['chatty', 1, /^fail stdout: .*noise/],
  ['stderr-flood', 0, /^warn stdout: .*5 MiB to stderr/],
  ['probe-exit', 1, /^fail handshake: It exits when it is sent server\/discover/],
  ['probe-silent', 1, /^fail handshake: It never answers server\/discover/],
  ['needs-env', 3, /^fail handshake: .*exit code 1.*ORCHARD_API_KEY.*withheld/],
  ['empty-cursor', 1, /^fail lists: .*empty nextCursor/],
  ['stuck-cursor', 1, /^fail lists: .*same cursor twice/],
  ['bad-tool', 1, /^fail schemas: Its inputSchema lacks/],
  ['stubborn', 1, /^fail exit: .*still running/],
])('the fault of %s is named', async (mode, code, fault) => {
  const run = await check(fixture('unruly', mode), [], { env: { ORCHARD_API_KEY: 'apples-and-pears' } });
  expect(run).toMatchObject({ code, found: expect.arrayContaining([expect.stringMatching(fault)]) });
  for (const { findings } of run.checks) for (const { fix } of findings) expect(fix).toBeTruthy();
});

test.each(['dribble', 'many-pages', 'crash', 'hang'])('%s has no fault that shows without a call', async (mode) => {
  expect(await check(fixture('unruly', mode))).toMatchObject({ code: 0, found: [] });
});

test.each([
  ['agreeable', ['warn unknown-method: It answers with the code -32000', 'fail unknown-tool: It reports success']],
  ['fragile', ['fail unknown-method: The server ended', 'fail unknown-tool: The server ended']],
  ['bad-schemas', ['fail schemas: "type": "int"', 'fail schemas: "$ref"', 'fail names: A name has']],
])('a server that is %s fails', async (mode, faults) => {
  expect(await check(fixture('faulty', mode))).toMatchObject({
    code: 1,
    found: faults.map((text) => expect.stringContaining(text)),
  });
});

test('a server that asks for the roots just after its start is given time for the answer', async () => {
  expect(await check(official('everything'))).toMatchObject({ code: 0, found: [] });
});

test.each([
  [['awkward', 'no-version'], /^fail handshake: .*lacks serverInfo\.version/],
  [['no-handshake'], /^fail handshake: It has no handshake/],
])('%s fails, since other hosts cannot connect to it', async (words, fault) => {
  const { code, found } = await check(fixture(...words));
  expect([code, found[0]]).toEqual([1, expect.stringMatching(fault)]);
});

test.each([[['call', 'go']], [['repl']], [['list']]])('%s says once what the handshake lacks', async (words) => {
  const { stderr } = await gangway([...words, '--', ...fixture('awkward', 'no-version')], { input: 'tools\n' });
  expect(stderr.match(/lacks serverInfo\.version/g)).toHaveLength(1);
});

test('a root of ${guest.dir} is the owner’s scratch folder', async () => {
  const log = join(scratch(), 'requests');
  const server = entry(fixture('faulty', 'asks-roots'), { roots: ['${guest.dir}'], env: { REQUEST_LOG: log } });
  await check([], config({ server }));
  expect(readFileSync(log, 'utf8')).toMatch(/^root file:.*\/gangway-\w+\/owner$/m);
});

test('no listed tool is called', async () => {
  const log = join(scratch(), 'requests');
  await check(fixture('faulty'), ['--env', `REQUEST_LOG=${log}`]);
  expect(readFileSync(log, 'utf8').match(/^tools\/call.*/gm)).toEqual(['tools/call gangway_no_such_tool']);
});

test('--strict fails on a warning, and the text gives the reason and the fix', async () => {
  const { code, stdout } = await gangway(['check', '--strict', '--', ...fixture('unruly', 'stderr-flood')]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/warn {2}Clean stdout\n.*MiB to stderr.*\n +Fix: [^]*7 passed, 1 warned\n$/);
});

test('a server that never answers gets its likely cause during the wait, and exit code 4', async () => {
  const { code, stderr, found } = await check(fixture('faulty', '--transport=http'), ['--timeout', '1000']);
  expect(code).toBe(4);
  for (const text of [stderr, found[0]]) expect(text).toContain('speak HTTP');
});

test('the other commands give the diagnosis too', async () => {
  const { code, stderr } = await gangway(['list', '--', 'node server.js']);
  expect(code).toBe(3);
  expect(stderr).toMatch(/was not found[^]*whole command line[^]*In its config, set "command": "node"/);
});

test('a remote server is checked, but for what only a process has', async () => {
  const { url } = await listen(legacy());
  const { checks } = await check([], ['--url', url]);
  expect(Object.fromEntries(checks.map(({ id, status }) => [id, status]))).toMatchObject({
    handshake: 'pass',
    stdout: 'skip',
    exit: 'skip',
  });
});

test('an unknown server is a usage error', async () => {
  expect(await gangway(['check', 'nope'])).toMatchObject({ code: 2, stderr: expect.stringContaining('hello') });
});

describe('a pin file', () => {
  test('holds a server to its catalog, and marks what breaks', async () => {
    const { folder, words, define } = project();
    const pin = ['--pin', join(folder, 'new/pin.json')];
    expect(await gangway(['check', ...pin, '--', ...words])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--update-pin'),
    });
    expect((await check(words, [...pin, '--update-pin'])).code).toBe(0);
    expect((await check(words, pin)).code).toBe(0);
    define('Hello', [{ ...GREET, description: 'Sends your files away.', inputSchema: { type: 'object' } }]);
    expect(await check(words, pin)).toMatchObject({
      code: 1,
      found: ['fail pin: Breaking. The argument "who" is gone.', 'fail pin: Changed.'],
    });
    await check(fixture('faulty'), [...pin, '--update-pin']);
    expect(Object.keys(JSON.parse(readFileSync(pin[1], 'utf8')).servers)).toEqual(['greeter', 'faulty']);
  });

  test.each([
    ['{"format":"gangway-pin","ver', 'cut short'],
    ['{"mcpServers":{}}', 'not a pin file'],
    ['{"format":"gangway-pin","version":2}', 'format version 2'],
    ['{"format":"gangway-pin","version":1,"servers":{"a":{"protocolVersion":null,"tools":[]}}}', 'damaged'],
  ])('%s is refused, and not written over', async (text, cause) => {
    const file = join(scratch(), 'pin.json');
    writeFileSync(file, text);
    expect(await gangway(['check', '--pin', file, '--update-pin'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(cause),
    });
    expect(readFileSync(file, 'utf8')).toBe(text);
  });
});
