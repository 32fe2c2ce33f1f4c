import { describe, expect, test } from 'vitest';
import { config, entry, fixture, gangway } from '../support/gangway.js';
import { KEY, NO_KEYS, calling, endpoint, envFor, script, startModel } from '../support/model.js';

const WITNESS = { w: entry(fixture('witness')) };
const mocked = (args, options) => gangway(['chat', '--mock', ...args], { env: NO_KEYS, ...options });
const asking = ({ args, env }, ...words) => gangway(['chat', ...args, ...words], { env });

test('the mock greets through the in-process server, and says that it is no language model', async () => {
  const { code, stdout, stderr } = await mocked(['Greet Ada', '--allow', 'mcp__hello__*', ...config({})]);
  expect(stdout).toMatch(/`mcp__hello__hello_world` answered: Hello, Ada!/);
  expect(stderr).toContain('mock (not a language model)');
  expect(code).toBe(0);
});

test('with no terminal a call is refused, the model is told, and the way to allow it is shown', async () => {
  const { code, stdout, stderr } = await mocked(['Greet Ada', ...config({})]);
  expect(stderr).toContain("--allow 'mcp__hello__hello_world'");
  expect(stdout).toContain('It was not made');
  expect(code).toBe(1);
});

test('the pool is listed with its verdicts, and a deny in the config beats --allow', async () => {
  const words = config({ hello: WITNESS.w }, { permissions: { model: { deny: ['mcp__hello__erase'] } } });
  const { stdout } = await mocked(['--list-tools', '--allow', 'mcp__hello__e*', ...words]);
  expect(stdout.split('\n')).toEqual(
    expect.arrayContaining([
      'ask   current_time',
      'allow mcp__hello__echo',
      'deny  mcp__hello__erase',
      'ask   mcp__hello-in-process__hello_world',
    ]),
  );
});

test('a tool that is for apps alone is neither offered to the model nor called for it', async () => {
  const model = await startModel();
  script(model.mock, 'go', calling(['mcp__a__for_app', {}], ['for_app', {}], ['for_model', {}]));
  const { stdout, stderr } = await asking(model, 'go', '--allow', '*', ...config({ a: entry(fixture('app')) }));
  expect(stdout, stderr).toMatch(/no tool named "mcp__a__for_app".* \| .*no tool named "for_app".* \| for_model ran/);
  expect(JSON.stringify(model.mock.getRequests()[0].body.tools)).not.toContain('for_app');
});

test('--allow and --tools take a tool’s short name', async () => {
  const { code, stdout } = await mocked([
    'Greet Ada',
    '--allow',
    'hello_world',
    '--tools',
    'hello_world',
    ...config({}),
  ]);
  expect([code, stdout]).toEqual([0, expect.stringContaining('Hello, Ada!')]);
});

test('the mock reads a resource from the server that is named, or else from that of its scheme', async () => {
  const { stderr } = await mocked(['--allow', '*', ...config(WITNESS)], { input: 'read w://a\nread file:///a on w\n' });
  expect(stderr.match(/\[done\] read_resource \{"server":"w"/g)).toHaveLength(2);
});

test('each piped line is a turn', async () => {
  const { stdout } = await mocked(['--allow', '*', ...config({})], { input: 'Greet Ada\nGreet Bob\n' });
  expect(stdout).toMatch(/Hello, Ada![^]*Hello, Bob!/);
});

test('too many tools are refused with the way to pick some', async () => {
  const words = ['--allow', '*', 'count', ...config({ w: entry(fixture('workload', '--tools', '200')) })];
  expect(await mocked(words)).toMatchObject({ code: 2, stderr: expect.stringContaining('--tools') });
  expect((await mocked([...words, '--tools', 'mcp__w__count'])).stdout).toContain('COUNT-1;');
});

test('the model answers a sampling request only once that is allowed', async () => {
  const words = ['write_haiku topic=rain', '--allow', '*'];
  expect((await mocked(words)).stderr).toContain('add --allow-sampling');
  expect((await mocked([...words, '--allow-sampling'])).stdout).toMatch(
    /haiku about rain[^]*Written by mock \(not a language model\)/,
  );
});

test('a provider that is not set up says what it needs', async () => {
  expect(await gangway(['chat', '--provider', 'anthropic', 'hi'], { env: NO_KEYS })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('ANTHROPIC_API_KEY'),
  });
  expect((await gangway(['chat', 'hi'], { env: NO_KEYS })).stderr).toContain('--mock');
});

describe.each(['anthropic', 'openai', 'compatible'])('%s', (provider) => {
  test('parallel calls each get their outcome, whatever it is', async () => {
    const model = await startModel(provider);
    script(
      model.mock,
      'go',
      calling(['mcp__w__echo', { a: 1 }], ['mcp__w__erase', {}], ['nothing', {}]),
      calling(['mcp__w__crash', {}]),
    );
    const words = config(WITNESS, { permissions: { model: { allow: ['*'], deny: ['mcp__w__erase'] } } });
    const { code, stdout, stderr } = await asking(model, 'go', ...words);
    expect(stdout).toMatch(
      /\{"a":1\} \| A permission rule denies mcp__w__erase.* \| .*no tool named "nothing".* \| The call failed: .*exit/,
    );
    expect(stderr).toMatch(/Tokens: \d+ in, \d+ out/);
    expect(code).toBe(0);
  });

  test('a wrong key, a 429 and a broken stream each say so', async () => {
    const model = await startModel(provider);
    model.mock.onMessage(/busy$/, { error: { message: `Slow down, ${KEY}` }, status: 429, retryAfter: 7 });
    model.mock.onMessage(
      'broken',
      { content: 'word '.repeat(100) },
      { chunkSize: 5, latency: 5, truncateAfterChunks: 8 },
    );
    const wrong = await asking(
      { ...model, env: envFor(provider, model.mock.url, 'sk-wrong-0123456789') },
      'hi',
      ...config({}),
    );
    expect(wrong).toMatchObject({
      code: 3,
      stderr: expect.stringMatching(/refused the key \(HTTP 401\)\. Check \w+_KEY/),
    });

    const { stdout, stderr } = await gangway(['chat', ...model.args, ...config({})], {
      env: model.env,
      input: 'busy\nbroken\n',
    });
    expect(stderr).toMatch(/HTTP 429\)\. Try again in 7 s.*Slow down, \[secret\][^]*broke off/);
    expect(stdout).toContain('word');
    expect(stdout + stderr).not.toContain(KEY);
  });
});

test('a long integer keeps its digits on its way to the server and back to the model', async () => {
  const model = await startModel('openai');
  script(model.mock, 'go', calling(['mcp__w__echo', '{"n":9223372036854775801}']));
  const { stderr } = await asking(model, 'go', '-v', '--allow', '*', ...config(WITNESS));
  expect(stderr).toMatch(/^-> .*"arguments":\{"n":9223372036854775801\}/m);
  expect(stderr).toMatch(/^Sent to the model: .*\{\\"n\\":9223372036854775801\}/m);
});

test('a model that never stops is stopped at the cap', async () => {
  const model = await startModel();
  model.mock.onMessage('loop', calling(['current_time', {}]));
  const { code, stderr } = await asking(model, 'loop', '--max-steps', '3', '--allow', 'current_time', ...config({}));
  expect([code, model.mock.getRequests().length]).toEqual([1, 3]);
  expect(stderr).toContain('Stopped after 3 steps');
});

test('the built-ins list and read resources, within the rules on them', async () => {
  const model = await startModel();
  const read = (name) => ['read_resource', { server: 'w', uri: `file:///${name}/a.txt` }];
  script(model.mock, 'go', calling(['list_resources', {}], read('open'), read('closed')));
  const rules = { allow: ['list_resources', 'read_resource'], deny: ['resource__w__file:///closed/*'] };
  const [listed, open, closed] = (
    await asking(model, 'go', ...config(WITNESS, { permissions: { model: rules } }))
  ).stdout.split(' | ');
  expect([listed.includes('open/a.txt'), listed.includes('closed'), open]).toEqual([true, false, 'contents']);
  expect(closed).toContain('denies');
});

test('a server does not inherit the key', async () => {
  const model = await startModel();
  script(model.mock, 'go', calling(['mcp__w__env', {}]));
  const { stdout } = await asking(model, 'go', '--allow', '*', ...config({ w: entry(fixture('workload')) }));
  expect([stdout.includes('PATH'), stdout.includes(KEY)]).toEqual([true, false]);
});

test('--base-url gets no OpenAI key, and a redirect is not followed', async () => {
  const seen = [];
  const url = await endpoint((request, response) => {
    seen.push([request.url, request.headers.authorization]);
    if (request.method === 'GET') response.end('{"data":[{"id":"only"}]}');
    else response.writeHead(307, { location: '/elsewhere' }).end();
  });
  const { stderr } = await gangway(['chat', 'hi', '--base-url', url, ...config({})], {
    env: { ...NO_KEYS, OPENAI_API_KEY: KEY },
  });
  expect(stderr).toMatch(/Model: only[^]*HTTP 307/);
  expect(seen).toEqual([
    ['/v1/models', undefined],
    ['/v1/chat/completions', undefined],
  ]);
});

test('a stream that ends cleanly but early is not taken for an answer', async () => {
  const chunk = { choices: [{ index: 0, delta: { content: 'Half' } }] };
  const url = await endpoint((_, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${JSON.stringify(chunk)}\n\n`),
  );
  const { code, stderr } = await gangway(['chat', 'hi', '--provider', 'openai', ...config({})], {
    env: envFor('openai', url),
  });
  expect([code, stderr]).toEqual([3, expect.stringContaining('broke off')]);
});

// GANGWAY_LIVE='--provider anthropic' npx vitest run test/integration/chat.test.ts -t live
test.runIf(process.env.GANGWAY_LIVE)('a live model greets through a tool', async () => {
  const words = [...process.env.GANGWAY_LIVE.split(' '), '--tools', 'mcp__hello__*', '--allow', 'mcp__hello__*'];
  const { code, stdout, stderr } = await gangway([
    'chat',
    ...words,
    'Greet Ada with your tool, and tell me what it said.',
  ]);
  expect([code, stdout, stderr]).toEqual([
    0,
    expect.stringContaining('Ada'),
    expect.stringContaining('[done] mcp__hello__hello_world'),
  ]);
});
