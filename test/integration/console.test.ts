import { expect, test } from 'vitest';
import { config, entry, fixture, gangway, isAlive, spawnGangway } from '../support/gangway.js';

const TOUR = 'tools\nls .\ncat welcome.txt\ncountlines code_example.py\nexit\n';
const WORKLOAD = ['--', ...fixture('workload')];
const old = (extra?) => config({ old: entry(fixture('no-handshake'), extra) });

test('tours the bundled workspace', async () => {
  const { code, stdout } = await gangway(['repl', 'workspace'], { input: TOUR });
  expect(stdout).toMatch(/read_file\(path\)[^]*code_example.py\nwelcome.txt\nWelcome to[^]*code_example.py: \d+ lines/);
  expect(code).toBe(0);
});

test.each(['none', 'auto'])('tours a server from before the handshake, with handshake %s', async (handshake) => {
  const { code, stdout, stderr } = await gangway(['repl', ...old({ handshake })], { input: TOUR });
  expect(stdout).toMatch(/project\/countLines\(path\)[^]*src\/\nWelcome, ñ語🦊\ncode_example.py: 3 lines\n$/);
  expect([code, stderr]).toEqual([0, 'input ended\n']);
});

test('sends such a server its own requests and nothing else', async () => {
  const input = TOUR.replace('exit', 'call project/seen');
  const { stdout } = await gangway(['repl', ...old({ handshake: 'none' })], { input });
  expect(JSON.parse(stdout.slice(stdout.indexOf('{'))).result).toEqual([
    { method: 'project/listTools', params: {} },
    { method: 'fs/listDirectory', params: { path: '.' } },
    { method: 'fs/readFile', params: { path: 'welcome.txt' } },
    { method: 'project/executeTool', params: { name: 'project/countLines', parameters: { path: 'code_example.py' } } },
    { method: 'project/executeTool', params: { name: 'project/seen', parameters: {} } },
  ]);
});

test('calls, repeats and lists on such a server from the command line', async () => {
  const words = ['call', 'old', 'project/countLines', 'path=code_example.py', '--json', ...old()];
  expect(JSON.parse((await gangway(words)).stdout).result).toEqual({ lineCount: 3 });
  expect(JSON.parse((await gangway([...words, '--repeat', '5'])).stdout)).toMatchObject({ count: 5, errors: 0 });
  expect((await gangway(['list', ...old()])).stdout).toContain('old (no handshake)\n  project/countLines(path)');
});

test('takes a tool of the server in use, then a name from the pool', async () => {
  const servers = config({
    a: entry(fixture('workload')),
    b: entry(fixture('workload')),
    old: entry(fixture('no-handshake')),
  });
  const lines = [
    'call count',
    'call mcp__a__count',
    'call mcp__b__count',
    'call project/countLines path="two words.txt"',
    'use old',
    'call count',
    'call current_time timeZone=Europe/Oslo',
    'tools all',
  ];
  const { code, stdout, stderr } = await gangway(['repl', 'a', ...servers], { input: lines.join('\n') });
  expect(stdout).toMatch(
    /^COUNT-1;\nCOUNT-2;\nCOUNT-1;\n[^]*"lineCount": 0[^]*Europe\/Oslo[^]*mcp__b__echo\(message\)/,
  );
  expect(stderr).toContain('Line 6: Several tools are named "count". Say which: mcp__a__count, mcp__b__count.');
  expect(code).toBe(2);
});

test('reads a script as Windows saves it, and leaves no process', async () => {
  const lines = ['\ufeff# a comment', '', 'call pid', 'call echo {"message": "a  \\u001b[2J"}', 'raw ping', 'stats'];
  const { code, stdout } = await gangway(['repl', ...WORKLOAD], { input: lines.join('\r\n') });
  expect(stdout).toMatch(
    /^\d+\na {2}\\x1b\[2J\n{}\ntool +count +errors +p50 ms +p95 ms +p99 ms.*\nworkload echo +1 +0 /,
  );
  expect([code, isAlive(parseInt(stdout))]).toEqual([0, false]);
});

test.each([
  ['raw no/such', 1, 'Method not found'],
  ['ls .', 1, 'does not answer fs/listDirectory'],
  ['frobnicate', 2, 'There is no command'],
  ['cat a b', 2, 'Quote a word that has spaces'],
  ['call echo message="open', 2, 'never closed'],
  ['call echo {message: 1}', 2, 'not valid JSON'],
  ['use nobody', 2, 'no server named'],
])('after "%s" it goes on, and exits with %i', async (line, wanted, message) => {
  const { code, stdout, stderr } = await gangway(['repl', ...WORKLOAD], {
    input: `${line}\ncall count\nexit\ncall count`,
  });
  expect([code, stdout]).toEqual([wanted, 'COUNT-1;\n']);
  expect(stderr).toContain(message);
});

test('--repeat makes that many calls, and counts their errors', async () => {
  const timed = await gangway([
    'call',
    'sleep',
    'ms=20',
    '--repeat',
    '30',
    '--concurrency',
    '10',
    '--json',
    ...WORKLOAD,
  ]);
  expect(JSON.parse(timed.stdout)).toMatchObject({ tool: 'sleep', count: 30, errors: 0, concurrency: 10 });
  expect(JSON.parse(timed.stdout).p50).toBeGreaterThan(15);
  const failing = await gangway(['call', 'workspace', 'read_file', 'path=missing', '--repeat', '7']);
  expect(failing.stdout).toMatch(/workspace read_file +7 +7 /);
  expect([timed.code, failing.code]).toEqual([0, 1]);
});

test('--repeat halts when the server dies', async () => {
  const { code, stderr } = await gangway(['call', 'go', '--repeat', '500', '--', ...fixture('unruly', 'crash')]);
  expect([code, stderr]).toEqual([3, expect.stringContaining('code 7')]);
});

test('an interrupted --repeat prints what it has', async () => {
  const { output, stop } = spawnGangway(['call', 'sleep', 'ms=20', '--repeat', '1000', '--json', '-v', ...WORKLOAD]);
  await expect.poll(() => output.stderr.split('SLEPT').length).toBeGreaterThan(3);
  const { code, stdout } = await stop('SIGINT');
  expect([code, JSON.parse(stdout).count > 1]).toEqual([130, true]);
});
