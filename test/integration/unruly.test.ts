import { describe, expect, test } from 'vitest';
import { fixture, gangway, isAlive, spawnGangway } from '../support/gangway.js';

const TEXT = 'ñ語🦊';
const go = (mode, flags = [], options = {}) =>
  gangway(['call', 'unruly', 'go', ...flags, '--', ...fixture('unruly', mode)], options);
const list = async (mode) => {
  const run = await gangway(['list', '--json', '--', ...fixture('unruly', mode)]);
  return { ...run, tools: JSON.parse(run.stdout).servers[0].tools };
};

describe('a server that misbehaves, from the terminal', () => {
  test.each(['windows', 'dribble', 'stderr-flood', 'probe-exit', 'probe-silent'])(
    '%s gives its result intact',
    async (mode) => {
      expect(await go(mode)).toMatchObject({ code: 0, stdout: `${TEXT}\n` });
    },
  );

  test('log lines on stdout are shown as noise, with advice', async () => {
    const { code, stdout, stderr } = await go('chatty');
    expect([code, stdout]).toEqual([0, `${TEXT}\n`]);
    for (const shown of ['warming up', '42', '{"level":"info"}', 'log to stderr']) expect(stderr).toContain(shown);
  });

  test('a reply glued to other text ends the call and names the cause', async () => {
    const { code, stderr } = await go('glued');
    expect(code).toBe(3);
    expect(stderr).toContain('no newline before its reply');
  });

  test('a variable that is set but withheld is named, with the way to pass it', async () => {
    const env = { ORCHARD_API_KEY: 'apples-and-pears' };
    const withheld = await go('needs-env', [], { env });
    expect(withheld.code).toBe(3);
    expect(withheld.stderr).toMatch(/KeyError[^]*exit code 1.*withheld.*--pass-env ORCHARD_API_KEY/);
    expect((await go('needs-env')).stderr).not.toContain('withheld');
    expect((await go('needs-env', ['--pass-env', 'ORCHARD_API_KEY'], { env })).code).toBe(0);
  });

  test('a crash shows its exit code and stderr, also when quiet', async () => {
    const { code, stderr } = await go('crash', ['--quiet']);
    expect(code).toBe(3);
    expect(stderr).toMatch(/exit code 7[^]*reading 'rows'/);
  });

  test('a call that hangs times out, and the server is told', async () => {
    const { code, stderr } = await go('hang', ['--timeout', '1000']);
    expect(code).toBe(4);
    expect(stderr).toMatch(/^cancelled \d+$/m);
  });

  test('progress resets the timeout', async () => {
    const { code, stderr } = await go('slow-progress', ['--timeout', '1500']);
    expect(code).toBe(0);
    expect(stderr).toContain('10 of 10');
  });

  test.each([
    ['empty-cursor', 2, ''],
    ['stuck-cursor', 1, 'same cursor twice'],
    ['many-pages', 300, ''],
    ['bad-tool', 3, 'untyped: Its inputSchema lacks'],
  ])('%s lists %i tools', async (mode, count, warning) => {
    const { code, tools, stderr } = await list(mode);
    expect([code, tools.length]).toEqual([0, count]);
    expect(stderr).toEqual(warning ? expect.stringContaining(warning) : '');
  });

  test.each(['null-error', 'odd-content'])('%s gives its result with a warning', async (mode) => {
    expect(await go(mode)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(TEXT),
      stderr: expect.stringContaining('Warning'),
    });
  });

  test('a 64-bit integer keeps its digits', async () => {
    expect((await go('big-integer')).stdout).toContain('9223372036854775801');
    expect((await go('big-integer', ['--json'])).stdout).toBe(
      '{"content":[],"structuredContent":{"row":9223372036854775801}}\n',
    );
  });

  test('an escape sequence does not reach the terminal', async () => {
    const { stdout } = await go('markup');
    expect(stdout).toContain('<img src=x');
    expect(stdout).not.toContain('\u001b');
  });

  test('a line past the limit ends the connection with a named error', async () => {
    expect(await go('endless-line')).toMatchObject({ code: 3, stderr: expect.stringContaining('limit of 128 MiB') });
  });

  test('a stubborn server and its child are gone when the command returns', async () => {
    const { code, stderr } = await go('stubborn');
    expect(code).toBe(0);
    expect(isAlive(Number(/grandchild (\d+)/.exec(stderr)[1]))).toBe(false);
  });

  test('Ctrl-C cancels the call, and tells the server', async () => {
    const { output, stop } = spawnGangway(['call', 'go', '--verbose', '--', ...fixture('unruly', 'hang')]);
    await expect.poll(() => output.stderr).toContain('tools/call');
    expect(await stop('SIGINT')).toMatchObject({ code: 130, stderr: expect.stringMatching(/^cancelled \d+$/m) });
  });
});

describe('other replies that are hard to read', () => {
  const awkward = (...args) => gangway(['call', 'go', '--', ...fixture('awkward', ...args)]);

  test.each(['logs-reply', 'quoted-id', 'batch'])('%s gives its result', async (mode) => {
    expect(await awkward(mode)).toMatchObject({ code: 0, stdout: 'done\n' });
  });

  test('an error that names no request ends the one just sent', async () => {
    expect(await awkward('null-id')).toMatchObject({ code: 1, stderr: expect.stringContaining('Invalid Request') });
  });

  test('piped text keeps its line ends, and loses its escapes', async () => {
    expect((await awkward('crlf')).stdout).toBe('a\r\nb\f\\x1b\r\n');
  });

  test('a server that gives no version is listed, with a warning', async () => {
    const listed = await gangway(['list', '--', ...fixture('awkward', 'no-version')]);
    expect(listed).toMatchObject({ code: 0, stderr: expect.stringContaining('lacks serverInfo.version') });
  });

  test('with no list to give types, only JSON arguments are sent', async () => {
    const call = (word) => gangway(['call', 'go', word, '--', ...fixture('awkward', 'no-list')]);
    expect(await call('ms=5')).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('tools/list failed'),
    });
    expect(await call('{"ms":5}')).toMatchObject({ code: 0, stdout: 'done\n' });
  });

  test.each([
    ['no-newline', 'no newline after it'],
    ['nan', 'not valid JSON'],
  ])('%s fails without waiting for the timeout', async (mode, cause) => {
    expect(await awkward(mode)).toMatchObject({ code: 3, stderr: expect.stringContaining(cause) });
  });
});
