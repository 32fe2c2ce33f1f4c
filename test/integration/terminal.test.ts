import { spawnSync } from 'node:child_process';
import { openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { config, entry, fixture, GANGWAY, gangway, scratch } from '../support/gangway.js';

const WORKLOAD = ['--', ...fixture('workload')];
const servers = async (...args) => JSON.parse((await gangway(['list', '--json', ...args])).stdout).servers;

describe('list', () => {
  test('gives the bundled examples, each in its own era', async () => {
    const [workspace, hello] = await servers();
    expect(workspace).toMatchObject({ name: 'workspace', protocolVersion: '2025-11-25' });
    expect(hello).toMatchObject({ name: 'hello', protocolVersion: '2026-07-28', tools: [{ name: 'hello_world' }] });
  });

  test.each(['2024-11-05', '2025-03-26', '2025-06-18'])('accepts %s', async (version) => {
    expect(await servers('--', ...fixture('awkward', 'version', version))).toMatchObject([
      { protocolVersion: version },
    ]);
  });

  test('names a version that it cannot speak', async () => {
    const [{ error }] = await servers('--', ...fixture('awkward', 'version', '1999-01-01'));
    expect(error).toContain('1999-01-01');
  });

  test('does not take a slow 2026-07-28 server for an old one', async () => {
    expect(await servers('--', ...fixture('awkward', 'slow-modern'))).toMatchObject([
      { protocolVersion: '2026-07-28' },
    ]);
  });

  test('tells failures to start apart, and lists the other servers', async () => {
    const plainFile = join(scratch(), 'plain');
    writeFileSync(plainFile, '');
    const named = config({
      command: { command: 'no-such-command-anywhere' },
      folder: entry(fixture('workload'), { cwd: 'no-such-folder' }),
      plain: { command: plainFile },
      good: entry(fixture('workload')),
    });
    const { code, stdout } = await gangway(['list', '--json', ...named]);
    expect(code).toBe(3);
    expect(JSON.parse(stdout).servers).toMatchObject([
      { tools: [], error: expect.stringContaining('"no-such-command-anywhere" was not found') },
      { tools: [], error: expect.stringMatching(/folder .*no-such-folder does not exist/) },
      { tools: [], error: expect.stringContaining('not executable') },
      { tools: expect.arrayContaining([expect.objectContaining({ name: 'echo' })]) },
    ]);
  });
});

describe('call', () => {
  test.each([
    [['workload', 'echo', 'message=007'], ''],
    [['echo', 'message=007'], ''],
    [['workload', 'echo', '{\n  "message": "007"\n}'], ''],
    [['echo', '-'], '\uFEFF{"message":"007"}\r\n'],
  ])('takes %j', async (words, input) => {
    expect(await gangway(['call', ...words, ...WORKLOAD], { input })).toEqual({ code: 0, stdout: '007\n', stderr: '' });
  });

  test('takes options on either side of its name', async () => {
    const named = config({ mine: entry(fixture('workload')) });
    const { stdout } = await gangway([...named, '--json', 'call', 'mine', 'echo', 'message=hi']);
    expect(stdout).toBe('{"content":[{"type":"text","text":"hi"}]}\n');
  });

  test('sends arguments as they were typed', async () => {
    const args = '{"row":9223372036854775801,"ratio":1.10}';
    expect((await gangway(['call', 'big_integer', args, '--', ...fixture('forms')])).stdout).toContain(
      `"arguments":${args}`,
    );
  });

  test('warns of a mistyped argument, and sends it', async () => {
    const { code, stderr } = await gangway(['call', 'echo', 'mesage=hi', ...WORKLOAD]);
    expect([code, stderr]).toEqual([0, expect.stringMatching(/"mesage"[^]*message/)]);
  });

  test.runIf(process.platform === 'linux')('fails when its output cannot be written', () => {
    const options = {
      env: { ...process.env, GANGWAY_HOME: scratch() },
      stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe'],
    };
    const { status, stderr } = spawnSync(process.execPath, [GANGWAY, 'call', 'count', ...WORKLOAD], options);
    expect([status, String(stderr)]).toEqual([2, expect.stringContaining('could not be written')]);
  });

  test('prints a large result whole', async () => {
    const { stdout } = await gangway(['call', 'blob', 'kib=8192', ...WORKLOAD]);
    expect(stdout.length).toBe(8192 * 1024 + 'BLOB-START\nBLOB-END\n'.length);
  });

  test("passes a server's arguments unchanged", async () => {
    const odd = ['two words', 'C:\\dir\\', 'a&b|c', '', '"', '$HOME', '--json', '--'];
    const { stdout } = await gangway(['call', 'args', '--', ...fixture('awkward', 'plain', ...odd)]);
    expect(JSON.parse(stdout)).toEqual(odd);
  });

  test('gives a server the whitelist and what its config names, and nothing else', async () => {
    const env = { BRIDGE_SECRET: 'never-to-a-child', LET_THROUGH: 'yes', LC_TIME: 'C', NODE_OPTIONS: '' };
    const named = config({ mine: entry(fixture('workload'), { env: { OWN: 'set' }, passEnv: ['LET_THROUGH'] }) });
    const got = JSON.parse((await gangway(['call', 'mine', 'env', ...named], { env })).stdout);
    expect(got).toMatchObject({ OWN: 'set', LET_THROUGH: 'yes', LC_TIME: 'C', PATH: process.env.PATH });
    const whitelist = /^(HOME|LOGNAME|PATH|SHELL|TERM|USER|LANG|LC_.*|TZ|TMPDIR|__CF_USER_TEXT_ENCODING)$/;
    expect(
      Object.keys(got)
        .filter((name) => !whitelist.test(name))
        .sort(),
    ).toEqual(['LET_THROUGH', 'OWN']);
  });

  test.each([
    [1, ['call', 'workspace', 'read_file', 'path=../outside'], 'error'],
    [1, ['call', 'workload', 'nothing', ...WORKLOAD], 'Unknown tool'],
    [2, ['call', 'nobody', 'echo'], 'no server named "nobody"'],
    [2, ['call', 'echo', '{"message":', ...WORKLOAD], 'not valid JSON'],
    [2, ['call', 'hello'], 'Name a server and then a tool'],
    [2, ['list', '--config', 'no-such-file.json'], 'no-such-file.json'],
    [2, ['list', '--no-such-flag'], 'unknown option'],
    [2, ['lsit'], 'lsit'],
    [2, ['--port', 'eighty'], 'whole number'],
  ])('exits %i for %j', async (code, args, said) => {
    expect(await gangway(args)).toMatchObject({ code, stderr: expect.stringContaining(said) });
  });
});

test('--help shows examples and exit codes', async () => {
  expect(await gangway(['--help'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Examples:[^]*Exit codes:/),
  });
});
