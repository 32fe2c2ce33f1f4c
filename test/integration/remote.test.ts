import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { WebSocketClientTransport } from '@modelcontextprotocol/sdk/client/websocket.js';
import { CreateMessageRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { everythingOver } from '../fixtures/everything-http.js';
import { json, legacy, listen } from '../fixtures/http-server.ts';
import { protectedServer } from '../fixtures/oauth-server.ts';
import { config, gangway, later, serve } from '../support/gangway.js';

// Node 20 has none, and the SDK's transport expects one.
globalThis.WebSocket ??= WebSocket as never;

async function outsideClient(url: string) {
  const { ws, token } = await serve(config({ far: { url } }));
  const client = new Client({ name: 'outside', version: '1' }, { capabilities: { sampling: {} } });
  client.setRequestHandler(CreateMessageRequestSchema, () => ({
    model: 'person',
    role: 'assistant',
    content: { type: 'text', text: 'A sampled answer' },
  }));
  later(() => client.close());
  await client.connect(new WebSocketClientTransport(new URL(`${ws}/mcp/far?token=${token}`)));
  return client;
}

test.each(['http', 'sse'])('an outside client uses server-everything over %s', async (type) => {
  const client = await outsideClient(await everythingOver(type));
  expect((await client.callTool({ name: 'get-sum', arguments: { a: 2, b: 3 } })).content).toMatchObject([
    { text: expect.stringContaining('5') },
  ]);
  const sampled = await client.callTool({ name: 'trigger-sampling-request', arguments: { prompt: 'Hello' } });
  expect(JSON.stringify(sampled)).toContain('A sampled answer');
  for (const { uri } of (await client.listResources()).resources) {
    expect((await client.readResource({ uri })).contents).not.toEqual([]);
  }
  expect((await client.getPrompt({ name: 'simple-prompt' })).messages).toHaveLength(1);
});

test('an outside client does not wait for a sign-in that no page could offer', async () => {
  await expect(outsideClient((await protectedServer()).url)).rejects.toThrow(/closed/i);
});

test('the terminal sends its headers, and keeps big integers in both directions', async () => {
  const server = await listen(
    ({ message, body }, response) =>
      message?.method === 'tools/call' &&
      json(
        response,
        `{"jsonrpc":"2.0","id":${JSON.stringify(message.id)},"result":{"content":[],"n":${/\d{19}/.exec(body)}}}`,
      ),
    legacy(),
  );
  const words = [...config({ far: { url: server.url } }), '-H', 'X-Team: blue'];
  const { stdout } = await gangway(['call', '--json', ...words, 'far', 'hello', '{"n":9223372036854775801}']);
  expect(stdout).toBe('{"content":[],"n":9223372036854775801}\n');
  expect(server.seen.at(-1)).toMatchObject({ method: 'DELETE', headers: { 'x-team': 'blue' } });
});

test('a script is told at once that a sign-in is needed', async () => {
  const { code, stderr } = await gangway([
    'call',
    ...config({ crm: { url: (await protectedServer()).url } }),
    'crm',
    'hello',
  ]);
  expect(stderr).toContain('crm needs a sign-in. Run this command once in an interactive terminal');
  expect(code).toBe(3);
});

test('a server that is not there is exit code 3, with the cause', async () => {
  const server = await listen();
  server.close();
  const { code, stderr } = await gangway(['call', ...config({ far: { url: server.url } }), 'far', 'hello']);
  expect(stderr).toContain('nothing is listening at its address');
  expect(code).toBe(3);
});

test('a redirect that belongs to no sign-in is refused', async () => {
  const { origin } = await serve(config({ crm: { url: (await protectedServer()).url } }));
  const response = await fetch(`${origin}/oauth/callback?code=a&state=b`);
  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining('no longer open')]);
});
