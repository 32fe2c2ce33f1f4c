import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { WebSocketClientTransport } from '@modelcontextprotocol/sdk/client/websocket.js';
import { CreateMessageRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { startExample } from '../examples/clients.ts';
import { everythingOver } from '../fixtures/everything-http.js';
import { json, legacy, listen, reply } from '../fixtures/http-server.ts';
import { protectedServer } from '../fixtures/oauth-server.ts';
import { config, gangway, later, serve } from '../support/gangway.js';
import { venue } from '../support/room.js';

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
  await expect(outsideClient((await protectedServer()).url)).rejects.toThrow(/Open Gangway’s page/);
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

test('a guest acts as the owner’s account, never waits for it, and learns neither URL nor token', async () => {
  const mcp = legacy();
  const server = await protectedServer((seen, response) => {
    const { message, headers, url } = seen;
    if (message?.params?.name === 'broken') return response.writeHead(500).end(`Failed at ${url}`);
    if (message?.params?.name !== 'whoami') return mcp(seen, response);
    return json(response, reply(message.id, { content: [{ type: 'text', text: `You are ${headers.authorization}` }] }));
  });
  const permissions = { guests: { allow: ['mcp__crm__*'] } };
  const room = await venue({ mcpServers: { crm: { url: server.url } }, permissions }).start();
  const owner = await room.control(room.token);
  const { token } = await room.join({ invitation: room.guestToken });
  const guestPage = await room.control(token);
  const guest = await room.channel('crm', token);
  expect((await guest.initialize()).error.message).toContain('only the owner can do');
  await expect(guestPage.ask('signIn', { server: 'crm' })).rejects.toThrow(/role/);

  const { url } = await owner.ask('signIn', { server: 'crm', redirectUri: `${room.origin}/oauth/callback` });
  await fetch(url);
  await expect.poll(() => guest.frames.filter(({ t }) => t === 'start')).toHaveLength(2);
  await guest.initialize();
  expect(await guest.text('whoami')).toContain('You are Bearer');
  expect((await guest.call('broken')).error.message).toBe('The server answered HTTP 500 Internal Server Error.');
  expect((await guest.call('write')).error.message).toContain('only the owner can do');
  expect(owner.last.signIns.crm.asked).toEqual({ scope: 'write' });
  const told = JSON.stringify([guest.frames, guestPage.events]);
  for (const secret of ['access-token', server.origin, server.issuer.origin]) expect(told).not.toContain(secret);
});

test('the showcase is reached over HTTP in the 2026-07-28 era', async () => {
  const url = await startExample('showcase', ['--http']).nextLine();
  const [listed] = JSON.parse((await gangway(['list', '--json', '--url', url])).stdout).servers;
  expect(listed.protocolVersion).toBe('2026-07-28');
  expect(listed.tools).not.toEqual([]);
});
