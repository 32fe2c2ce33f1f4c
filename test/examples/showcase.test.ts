import { request } from 'node:http';
import { StreamableHTTPClientTransport, type Client, type ClientOptions } from '@modelcontextprotocol/client';
import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import { describe, expect, test } from 'vitest';
import { ERAS, connect, overStdio, startExample, textOf } from './clients.ts';

const startHttp = async () => new URL(await startExample('showcase', ['--http']).nextLine());
const call = (client: Client, name: string, args = {}): Promise<any> => client.callTool({ name, arguments: args });
const read = async (client: Client, uri: string): Promise<any> => (await client.readResource({ uri })).contents[0];
const toolNames = async (client: Client) => (await client.listTools()).tools.map(({ name }) => name);

describe.each(
  ERAS.flatMap((era) => [
    [era, 'stdio'],
    [era, 'http'],
  ]),
)('in %s over %s', (era, via) => {
  const modern = era === '2026-07-28';
  const open = async (options?: ClientOptions) =>
    connect(
      via === 'stdio' ? overStdio('showcase') : new StreamableHTTPClientTransport(await startHttp()),
      era,
      options,
    );

  test('tools return rows, errors, media and links, and the guide names each tool', async () => {
    const client = await open();
    expect(client.getNegotiatedProtocolVersion()).toBe(era);
    expect(client.getInstructions()).toContain('showcase://guide');
    expect(client.getServerVersion()?.icons?.[0].src).toMatch(/^data:image\/png;base64,/);

    const { tools } = await client.listTools();
    const guide = await read(client, 'showcase://guide');
    expect(tools.filter(({ name }) => !guide.text.includes(`\`${name}\``))).toEqual([]);
    expect(tools.some(({ name }) => name === 'crash')).toBe(via === 'stdio');
    expect(tools.filter(({ annotations }) => annotations?.destructiveHint)).toMatchObject([{ name: 'delete_notes' }]);

    const { planets } = (await call(client, 'list_planets', { rings: true })).structuredContent;
    expect(planets.map(({ name }) => name)).toEqual(['Jupiter', 'Saturn', 'Uranus', 'Neptune']);
    expect(textOf(await call(client, 'divide', { dividend: 1, divisor: 4 }))).toBe('0.25');
    expect(await call(client, 'divide', { dividend: 1, divisor: 0 })).toMatchObject({ isError: true });
    expect((await call(client, 'draw_checkerboard')).content).toMatchObject([{ type: 'image', mimeType: 'image/png' }]);
    expect((await call(client, 'play_tone')).content).toMatchObject([{ type: 'audio', mimeType: 'audio/wav' }]);

    const [, ...links] = (await call(client, 'search_planets', { prefix: 'ma' })).content;
    expect(links).toMatchObject([{ type: 'resource_link', name: 'Mars' }]);
    expect(JSON.parse((await read(client, links[0].uri)).text).moons).toEqual(['Phobos', 'Deimos']);

    for (let n = 0; n < 20; n++) await call(client, 'add_note', { text: 'note' });
    expect(await call(client, 'add_note', { text: 'one too many' })).toMatchObject({ isError: true });
    expect(textOf(await call(client, 'delete_notes'))).toBe('Notes deleted: 20.');
  });

  test('resources and prompts are read and completed', async () => {
    const client = await open();
    for (const { uri, mimeType } of (await client.listResources()).resources) {
      expect(await read(client, uri)).toMatchObject({ uri, mimeType });
    }
    expect(Buffer.from((await read(client, 'showcase://bytes.bin')).blob, 'base64')).toHaveLength(256);
    await expect(read(client, 'showcase://planets/Pluto')).rejects.toThrow(/not found/);
    const cached: any = await client.readResource({ uri: 'showcase://cached-time' });
    expect(cached.ttlMs).toBe(modern ? 10_000 : undefined);

    const complete = async (ref, name, value, filled = {}) =>
      (await client.complete({ ref, argument: { name, value }, context: { arguments: filled } })).completion.values;
    expect(await complete({ type: 'ref/resource', uri: 'showcase://planets/{name}' }, 'name', 'm')).toEqual([
      'Mercury',
      'Mars',
    ]);
    const ref = { type: 'ref/prompt', name: 'plan_moon_trip' };
    expect(await complete(ref, 'moon', 'T', { planet: 'Saturn' })).toEqual(['Titan']);
    expect(await complete(ref, 'moon', 'T', { planet: 'Neptune' })).toEqual(['Triton']);
    const { messages } = await client.getPrompt({ name: ref.name, arguments: { planet: 'Saturn', moon: 'Titan' } });
    expect(messages[0].content).toMatchObject({ text: 'Plan a weekend on Titan, a moon of Saturn.' });
  });

  test('progress, logs, updates and list changes arrive', async () => {
    const client = await open();
    const heard: string[] = [];
    client.setNotificationHandler('notifications/message', ({ params }) => void heard.push(params.level));
    client.setNotificationHandler('notifications/resources/updated', ({ params }) => void heard.push(params.uri));
    client.setNotificationHandler('notifications/tools/list_changed', () => void heard.push('tools'));

    const cancel = new AbortController();
    const counting = client.callTool(
      { name: 'count_slowly', arguments: { to: 30, pauseMs: 200 } },
      { signal: cancel.signal, onprogress: ({ message }) => cancel.abort(message) },
    );
    await expect(counting).rejects.toThrow('1 of 30');
    expect(textOf(await call(client, 'count_slowly', { to: 2, pauseMs: 0 }))).toBe('Counted to 2.');

    if (!modern) await client.setLoggingLevel('alert');
    await client.callTool({ name: 'write_logs', _meta: modern ? { 'io.modelcontextprotocol/logLevel': 'alert' } : {} });
    await expect.poll(() => heard).toEqual(['alert', 'emergency']);

    if (modern) await client.listen({ toolsListChanged: true, resourceSubscriptions: ['showcase://clock'] });
    else await client.subscribeResource({ uri: 'showcase://clock' });
    await expect.poll(() => heard).toContain('showcase://clock');

    expect(await toolNames(client)).not.toContain('bonus');
    await call(client, 'toggle_bonus_tool');
    await expect.poll(() => heard).toContain('tools');
    expect(await toolNames(client)).toContain('bonus');
    expect(textOf(await call(client, 'bonus'))).toBe('You found the bonus tool.');
  });

  test("the server's questions are asked and their answers used", async () => {
    const client = await open({ capabilities: { elicitation: { form: {}, url: {} }, sampling: {}, roots: {} } });
    const answers: any[] = [
      { action: 'accept', content: { name: 'table 4', drink: 'cocoa', iced: true } },
      { action: 'decline' },
      { action: 'accept' },
    ];
    const modes: unknown[] = [];
    client.setRequestHandler('elicitation/create', ({ params }) => (modes.push(params.mode), answers.shift()));
    client.setRequestHandler('roots/list', () => ({ roots: [{ uri: 'file:///project' }] }));
    client.setRequestHandler('sampling/createMessage', ({ params }) => ({
      role: 'assistant',
      model: 'an echo',
      content: params.messages[0].content as any,
    }));

    expect(textOf(await call(client, 'order_drink'))).toBe('One iced cocoa for table 4. Sugars: 0.');
    expect(textOf(await call(client, 'order_drink'))).toBe('Nothing was ordered: you chose to decline.');
    expect(textOf(await call(client, 'visit_page'))).toMatch(/^You agreed/);
    expect(modes).toEqual(['form', 'form', 'url']);
    expect(textOf(await call(client, 'list_roots'))).toBe('file:///project');
    expect(textOf(await call(client, 'write_haiku', { topic: 'fog' }))).toBe(
      'Write a haiku about fog.\n\nWritten by an echo.',
    );
    expect(textOf(await call(client, 'brew_tea', { seconds: 0 }))).toBe('Your tea is ready.');
  });

  if (!modern) return;
  test('a task completes, or is cancelled', async () => {
    const tasks = new TasksClientExtension();
    await open({ extensions: [tasks] });
    const start = async (seconds: number) =>
      ((await tasks.callTool({ name: 'brew_tea', arguments: { seconds } })) as any).task.taskId;

    const done: any = await tasks.waitFor(await start(0), { pollIntervalMs: 20 });
    expect(textOf(done.result)).toBe('Your tea is ready.');
    const slow = await start(50);
    expect(await tasks.get(slow)).toMatchObject({ status: 'working', statusMessage: expect.any(String) });
    await tasks.cancel(slow);
    expect(await tasks.waitFor(slow)).toMatchObject({ status: 'cancelled' });
  });
});

test('the stdio tools show names but no values, log, stray and crash', async () => {
  const { ask, send, nextLine, ended } = startExample('showcase', [], { SHOWCASE_KEY: 'hunter2-value' });
  const names = JSON.stringify(await ask('tools/call', { name: 'list_env_names' }));
  expect(names).toContain('SHOWCASE_KEY');
  expect(names).not.toContain('hunter2-value');

  await ask('tools/call', { name: 'write_stderr', arguments: { message: 'one\n\x1b[2Jline' } });
  send('tools/call', { name: 'print_to_stdout' });
  expect(await nextLine()).toMatch(/^Debug: /);
  expect(textOf(JSON.parse(await nextLine()).result)).toMatch(/^Printed/);

  send('tools/call', { name: 'crash' });
  expect(await ended).toEqual({ code: 7, stderr: 'one  [2Jline\nThe showcase is crashing on purpose.\n' });
});

test('it ends with its input, though a call and a task still run', async () => {
  const { child, ask, send, ended } = startExample('showcase');
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': { extensions: { 'io.modelcontextprotocol/tasks': {} } },
  };
  expect((await ask('tools/call', { name: 'brew_tea', arguments: { seconds: 50 }, _meta })).result.resultType).toBe(
    'task',
  );
  send('tools/call', { name: 'count_slowly', arguments: { to: 30, pauseMs: 2000 }, _meta });
  child.stdin.end();
  expect(await ended).toEqual({ code: 0, stderr: '' });
});

test('over HTTP it refuses a foreign Host or Origin, an unknown session and a busy port', async () => {
  const url = await startHttp();
  expect(url.hostname).toBe('127.0.0.1');
  const statusWith = (headers: Record<string, string>) =>
    new Promise((resolve, reject) => {
      request(url, { headers }, (response) => resolve(response.resume().statusCode))
        .on('error', reject)
        .end();
    });
  expect(await statusWith({ host: 'other.example' })).toBe(403);
  expect(await statusWith({ origin: 'http://other.example' })).toBe(403);
  expect(await statusWith({ 'mcp-session-id': 'forgotten' })).toBe(404);

  expect(await startExample('showcase', ['--http', url.port]).ended).toEqual({
    code: 1,
    stderr: expect.stringContaining('EADDRINUSE'),
  });
  expect(await startExample('showcase', ['--http', 'eighty']).ended).toEqual({
    code: 2,
    stderr: expect.stringContaining('Usage'),
  });
});

test('each transport is traced to its result, and a missing header is refused', async () => {
  const client = await connect(overStdio('showcase'), ERAS[0]);
  const trace = async (args: object) => textOf(await call(client, 'trace_transport', args));
  for (const transport of ['stdio', 'sse-2024', 'streamable-2025', 'streamable-2026']) {
    expect(await trace({ transport, progress: true }), transport).toMatch(/1 of 2.*2 of 2.*Counted to 2/s);
    expect(await trace({ transport }), transport).not.toContain('notifications/progress');
  }
  expect(await trace({ transport: 'streamable-2026', leaveOut: 'Mcp-Name' })).toMatch(/← 400.*-32020/s);
});

test('never_answer holds up no other call, and is silent after it is cancelled', async () => {
  const { send, ask, child, nextLine } = startExample('showcase');
  await ask('initialize', { protocolVersion: ERAS[1], capabilities: {}, clientInfo: { name: 'test', version: '1' } });
  send('tools/call', { name: 'never_answer' });
  const write = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  write({ id: 2, method: 'ping' });
  expect(await nextLine()).toContain('"id":2');
  write({ method: 'notifications/cancelled', params: { requestId: 1 } });
  write({ id: 3, method: 'tools/list' });
  expect(await nextLine()).toContain('"id":3');
});
