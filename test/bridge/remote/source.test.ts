import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { MIB } from '../../../shared/limits.ts';
import { json, legacy, listen, reply, sse, stream, type Handler } from '../../fixtures/http-server.ts';
import { accountFor, dial, HANDSHAKE, MODERN } from './support.ts';

const onCall =
  (name: string, handler: Handler): Handler =>
  (seen, response) =>
    seen.message?.params?.name === name && (handler(seen, response), true);

async function connected(...handlers: Handler[]) {
  const server = await listen(...handlers, legacy());
  const client = dial(server.url);
  await client.handshake();
  return { server, client };
}

describe('Streamable HTTP of 2025', () => {
  test('a refused probe is an error for that request, and the handshake follows', async () => {
    const server = await listen(legacy());
    const client = dial(server.url);
    expect((await client.request('server/discover', MODERN)).error).toEqual({ code: -32000, message: 'No session' });
    await client.handshake();
    expect((await client.call('hello')).result.content[0].text).toBe('hello ran');
    expect(server.posts('initialize')[0]?.headers).not.toHaveProperty('mcp-protocol-version');
    expect(server.posts('tools/call')[0]?.headers).toMatchObject({
      'mcp-protocol-version': '2025-11-25',
      'mcp-session-id': 'session-1',
    });
    await client.source.stop();
    expect(server.seen.at(-1)?.method).toBe('DELETE');
    expect((await client.ending()).code).toBe('stopped');
  });

  test('lines written all at once reach the server in order', async () => {
    const order: string[] = [];
    const server = await listen(async ({ message }) => {
      if (message?.method.includes('initialize')) await sleep(50);
      if (message) order.push(message.method);
    }, legacy());
    const client = dial(server.url);
    client.start('initialize', HANDSHAKE);
    client.write({ method: 'notifications/initialized' });
    expect(await client.call('hello')).toHaveProperty('result');
    expect(order).toEqual(['initialize', 'notifications/initialized', 'tools/call']);
  });

  test.each(['json', 'stream'])('text crosses unchanged in both directions, as %s', async (kind) => {
    const answer = '{"extra":1.0,"jsonrpc":"2.0","result":{"n":9223372036854775801,"s":"ñ語🦊"},"id":9007199254740993}';
    const { server, client } = await connected(
      onCall('big', (_, response) =>
        kind === 'json' ? json(response, answer) : stream(response).end(`data: ${answer}\n\n`),
      ),
    );
    const line =
      '{"jsonrpc":"2.0","id":9007199254740993,"odd":1e2,"method":"tools/call","params":{"name":"big","n":9223372036854775801}}';
    client.source.write(Buffer.from(line));
    await expect.poll(() => client.lines).toContain(answer);
    await client.call('hello');
    expect(server.posts('tools/call')[0]?.body).toBe(line);
    expect(client.lines).toHaveLength(3);
  });

  test.each<[string, Handler, RegExp]>([
    ['a 500', (_, response) => response.writeHead(500).end('Out of cheese'), /HTTP 500 .* Out of cheese/],
    ['a dropped connection', (_, response) => response.destroy(), /closed the connection/],
    ['a stream with no reply', (_, response) => stream(response).end(': bye\n\n'), /no reply/],
    ['a stream that breaks', (_, response) => stream(response).write('data: {', () => response.destroy()), /no reply/],
    ['a body that breaks', (_, response) => response.write('{', () => response.destroy()), /broke/],
    ['a web page', (_, response) => response.end('<html>'), /no reply/],
    [
      'a redirect elsewhere',
      (_, response) => response.writeHead(307, { location: 'http://127.0.0.1:1/' }).end(),
      /HTTP 307/,
    ],
  ])('%s fails that call alone, and nothing is sent again', async (_, handler, message) => {
    const { server, client } = await connected(onCall('bad', handler));
    expect((await client.call('bad')).error.message).toMatch(message);
    expect(await client.call('hello')).toHaveProperty('result');
    expect(server.posts('tools/call')).toHaveLength(2);
  });

  test('a forgotten session leads to one new handshake, with its subscriptions', async () => {
    const sessions = new Set<string>();
    const { server, client } = await connected(legacy(sessions));
    await client.request('resources/subscribe', { uri: 'note://a' });
    sessions.clear();
    const replies = await Promise.all([client.call('a'), client.call('b'), client.call('c')]);
    expect(replies.map(({ result }) => result.content[0].text)).toEqual(['a ran', 'b ran', 'c ran']);
    for (const method of ['initialize', 'notifications/initialized', 'resources/subscribe']) {
      expect(server.posts(method)).toHaveLength(2);
    }
    expect(client.lines.map((line) => JSON.parse(line)).filter(({ method }) => method)).toMatchObject([
      { method: 'notifications/tools/list_changed' },
      { method: 'notifications/resources/updated', params: { uri: 'note://a' } },
    ]);
    expect(client.lines).toHaveLength(7);
  });

  test('a client that only listens gets a new session when the standing stream finds the old one gone', async () => {
    const sessions = new Set<string>();
    const streams: ServerResponse[] = [];
    const { server, client } = await connected(
      ({ method, headers }, response) =>
        method === 'GET' && sessions.has(String(headers['mcp-session-id'])) && streams.push(stream(response)),
      legacy(sessions),
    );
    await client.request('resources/subscribe', { uri: 'note://a' });
    await expect.poll(() => streams).toHaveLength(1);
    sessions.clear();
    streams[0].end();
    await expect.poll(() => client.lines.at(-1)).toContain('resources/updated');
    await expect.poll(() => streams).toHaveLength(2);
    expect(server.posts('initialize')).toHaveLength(2);
  });

  test('a server that answers 404 to every GET keeps its session', async () => {
    const { server, client } = await connected(({ method }, response) => method === 'GET' && json(response, {}, 404));
    await expect.poll(() => server.seen.some(({ method }) => method === 'GET')).toBe(true);
    await client.call('a');
    await client.call('b');
    expect(server.posts('initialize')).toHaveLength(1);
  });

  test('a broken stream is resumed from its last event, however often it breaks', async () => {
    let resumed = 0;
    const { client } = await connected(
      onCall('slow', (_, response) => stream(response).write('id: e1\nretry: 10\ndata:\n\n', () => response.destroy())),
      ({ headers }, response) =>
        headers['last-event-id'] === 'e1' &&
        stream(response).end(++resumed < 3 ? '' : `data: ${reply(2, { done: true })}\n\n`),
    );
    expect((await client.call('slow')).result).toEqual({ done: true });
  });

  test('a server’s own request arrives on the standing stream, and its answer is posted', async () => {
    const ping = '{"jsonrpc":"2.0","id":"s1","method":"ping"}';
    const { server, client } = await connected(
      ({ method }, response) => method === 'GET' && stream(response).write(`data: ${ping}\n\n`),
    );
    await expect.poll(() => client.lines).toContain(ping);
    client.write({ id: 's1', result: {} });
    await expect.poll(() => server.seen.at(-1)?.message).toEqual({ jsonrpc: '2.0', id: 's1', result: {} });
  });

  test('a standing stream that could not be opened is tried again once the server answers', async () => {
    let tries = 0;
    const { client } = await connected(
      ({ method }, response) =>
        method === 'GET' &&
        (++tries === 1 ? response.destroy() : stream(response).write('data: {"method":"back"}\n\n')),
    );
    await expect.poll(async () => (await client.call('hello'), client.lines)).toContain('{"method":"back"}');
  });

  test('a cancellation is posted, and frees the call’s connection', async () => {
    let held: ServerResponse | undefined;
    const { server, client } = await connected(onCall('hang', (_, response) => (held = stream(response))));
    const requestId = client.start('tools/call', { name: 'hang' });
    await expect.poll(() => held).toBeDefined();
    client.write({ method: 'notifications/cancelled', params: { requestId } });
    await expect.poll(() => held?.closed).toBe(true);
    expect(server.posts('notifications/cancelled')).toHaveLength(1);
    expect(client.lines).toHaveLength(1);
  });

  test('a paused source holds the server back, and loses nothing', async () => {
    const event = `data: {"jsonrpc":"2.0","method":"note","params":{"text":"${'x'.repeat(500_000)}"}}\n\n`;
    let held: ServerResponse | undefined;
    const { client } = await connected(
      onCall(
        'flood',
        ({ message }, response) =>
          (held = stream(response).end(`${event.repeat(60)}data: ${reply(message.id, {})}\n\n`)),
      ),
    );
    client.source.pause();
    client.start('tools/call', { name: 'flood' });
    await expect.poll(() => held).toBeDefined();
    await sleep(300);
    expect([client.lines.length, held?.writableFinished]).toEqual([1, false]);
    client.source.resume();
    await expect.poll(() => client.lines.length).toBe(62);
  });

  test.each(['application/json', 'text/event-stream'])(
    'a message past the limit ends the source, as %s',
    async (type) => {
      const server = await listen(
        (_, response) =>
          response.writeHead(200, { 'content-type': type }).write(`data: ${'x'.repeat(MIB + 10)}`) || true,
      );
      const client = dial(server.url);
      client.start('initialize', HANDSHAKE);
      expect(await client.ending()).toEqual({ code: 'line-too-long', message: expect.stringContaining('1 MiB') });
    },
  );
});

describe('Streamable HTTP of 2026-07-28', () => {
  const schema = (header: string) => ({
    properties: { to: { properties: { city: { type: 'string', 'x-mcp-header': header } } } },
  });
  const tools = [
    { name: 'fly', inputSchema: schema('City') },
    { name: 'odd', inputSchema: schema('Two words') },
  ];
  const modern: Handler = ({ message: { id, method }, headers }, response) => {
    if (method === 'tools/list') return json(response, reply(id, { tools }));
    if (headers['mcp-param-city']) return json(response, reply(id, { content: [] }));
    return json(response, { jsonrpc: '2.0', id, error: { code: -32020, message: 'Header mismatch' } }, 400);
  };
  const flight = { ...MODERN, name: 'fly', arguments: { to: { city: 'Zürich' } } };

  test('headers mirror the body, and a tool with an invalid annotation is left out', async () => {
    const server = await listen(modern);
    const client = dial(server.url);
    expect((await client.request('tools/list', MODERN)).result.tools).toEqual([tools[0]]);
    expect(client.notes.at(-1)?.text).toMatch(/tool odd .* not a valid header name/);
    expect((await client.request('tools/call', { ...MODERN, name: 'odd' })).error.message).toMatch(/x-mcp-header/);
    await client.request('tools/call', flight);
    expect(server.posts('tools/call').map(({ headers }) => headers)).toMatchObject([
      {
        'mcp-protocol-version': '2026-07-28',
        'mcp-method': 'tools/call',
        'mcp-name': 'fly',
        'mcp-param-city': '=?base64?WsO8cmljaA==?=',
      },
    ]);
  });

  test('a tool that the client has not listed is looked up when the server misses its header', async () => {
    const client = dial((await listen(modern)).url);
    expect(await client.request('tools/call', flight)).toHaveProperty('result');
    expect(client.lines).toHaveLength(1);
  });

  test('a cancellation closes the stream and is not posted', async () => {
    let held: ServerResponse | undefined;
    const server = await listen((_, response) => (held = stream(response)));
    const client = dial(server.url);
    const requestId = client.start('subscriptions/listen', MODERN);
    await expect.poll(() => held).toBeDefined();
    client.write({ method: 'notifications/cancelled', params: { requestId } });
    await expect.poll(() => held?.closed).toBe(true);
    expect([server.seen.length, client.lines.length]).toEqual([1, 0]);
  });

  test('a broken stream is not resumed', async () => {
    const server = await listen((_, response) => stream(response).end('id: e1\ndata:\n\n'));
    expect((await dial(server.url).request('tools/call', flight)).error.message).toMatch(/no reply/);
    expect(server.seen).toHaveLength(1);
  });

  test('a slow answer to the probe is waited for', async () => {
    const server = await listen(async ({ message }, response) => {
      await expect.poll(() => client.notes).toHaveLength(1);
      return json(response, reply(message.id, {}));
    });
    const client = dial(server.url);
    await client.request('server/discover', MODERN);
    expect(client.notes.map(({ topic, requestId }) => `${topic} ${requestId}`)).toEqual([
      'waiting 1',
      'http 1',
      'resumed 1',
    ]);
  });
});

describe('HTTP+SSE', () => {
  test.each([undefined, 'sse'] as const)('works with the type %s, until the server closes its stream', async (type) => {
    const streams: ServerResponse[] = [];
    const server = await listen(sse(streams));
    const client = dial(server.url, { type });
    await client.request('server/discover', MODERN);
    await client.handshake();
    expect((await client.call('hello')).result.content[0].text).toBe('hello ran');
    expect(server.seen[0]?.method).toBe(type ? 'GET' : 'POST');
    streams[0]?.end();
    expect(await client.ending()).toEqual({ code: 'unreachable', message: 'The server closed its event stream.' });
  });

  test('is not tried for the type http', async () => {
    const server = await listen(sse());
    expect((await dial(server.url, { type: 'http' }).request('initialize', HANDSHAKE)).error.data).toEqual({
      status: 404,
    });
    expect(server.seen).toHaveLength(1);
  });

  test('an endpoint on another origin gets nothing', async () => {
    const other = await listen();
    const client = dial((await listen(sse([], other.url))).url, { type: 'sse' });
    client.start('initialize', HANDSHAKE);
    expect((await client.ending()).message).toMatch(/no HTTP\+SSE endpoint on its origin/);
    expect(other.seen).toEqual([]);
  });
});

describe('what is said', () => {
  test('a server that is not there ends the source, without naming the address', async () => {
    const server = await listen();
    server.close();
    const client = dial(server.url);
    client.start('server/discover', MODERN);
    expect(await client.ending()).toEqual({
      code: 'unreachable',
      message: 'Cannot reach the server: nothing is listening at its address. Start the server, or check the port.',
    });
  });

  test('a wrong path says that both transports were tried', async () => {
    const client = dial((await listen()).url);
    client.start('initialize', HANDSHAKE);
    expect((await client.ending()).message).toMatch(/HTTP 404 .* neither Streamable HTTP nor HTTP\+SSE/);
  });

  test('a note has the status and headers, and no credential', async () => {
    const server = await listen(legacy());
    const url = `${server.url.replace('//', '//ann:hunter2@')}?key=hunter3`;
    const client = dial(accountFor(url, { headers: { 'X-Team': 'hunter4' } }));
    await client.handshake();
    expect(server.seen[0]?.headers).toMatchObject({
      authorization: `Basic ${btoa('ann:hunter2')}`,
      'x-team': 'hunter4',
    });
    expect(client.notes[0]?.detail).toMatchObject({ status: 200, responseHeaders: { 'mcp-session-id': 'session-1' } });
    expect(JSON.stringify(client.notes)).not.toMatch(/hunter|Basic/);
  });

  test('a guest gets no note, and not the server’s error page', async () => {
    const client = dial((await listen()).url, { type: 'http', isGuest: true });
    expect((await client.request('initialize', HANDSHAKE)).error.message).toBe(
      'The server answered HTTP 404 Not Found.',
    );
    expect(client.notes).toEqual([]);
  });

  test.each([
    [{ url: 'file:///etc/hosts' }, /must start with http/],
    [{ headers: { 'X-Key': 'a\r\nb' } }, /Header number 1/],
  ])('the config %j is refused', (launch, message) => {
    expect(() => accountFor('http://127.0.0.1/', launch)).toThrow(message);
  });
});
