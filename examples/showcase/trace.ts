// One tool call over each transport, with a client written out by hand and a real server at the other end.
// Requests and responses are passed in memory, so no port is opened.
import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import {
  InMemoryTransport,
  McpServer,
  WebStandardStreamableHTTPServerTransport,
  createMcpHandler,
  type JSONRPCMessage,
} from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { addProgress } from './primitives/progress.ts';
import type { Trip } from './primitives/transports.ts';

type Print = (...lines: string[]) => void;
type Post = (message: JSONRPCMessage, headers?: Record<string, string>) => Promise<Headers>;

const TOOL = 'count_slowly';
const MODERN = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};
const INITIALIZED: JSONRPCMessage = { jsonrpc: '2.0', method: 'notifications/initialized' };

const initialize = (protocolVersion: string): JSONRPCMessage => ({
  jsonrpc: '2.0',
  id: 0,
  method: 'initialize',
  params: { protocolVersion, capabilities: {}, clientInfo: { name: 'trace', version: '1' } },
});

function toolCall({ progress }: Trip, meta?: object): JSONRPCMessage {
  const _meta = progress ? { ...meta, progressToken: 1 } : meta && { ...meta };
  return {
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: TOOL, arguments: { to: 2, pauseMs: 0 }, _meta },
  };
}

function createServer(): McpServer {
  const server = new McpServer({ name: 'counter', version: '1' });
  addProgress(server);
  return server;
}

async function overStdio(trip: Trip, print: Print): Promise<void> {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const served = serveStdio(createServer, { transport: new StdioServerTransport(stdin, stdout) });
  const request = JSON.stringify(toolCall(trip, MODERN));
  print('→ stdin', request);
  stdin.write(`${request}\n`);
  for await (const line of createInterface(stdout)) {
    print('← stdout', line);
    if ('id' in JSON.parse(line)) break;
  }
  await served.close();
}

/** The SDK's current line has no server for this transport, so its framing is written out here. */
async function overSse(trip: Trip, print: Print): Promise<void> {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const server = createServer();
  await server.connect(far);
  const endpoint = `/messages?session=${randomUUID().slice(0, 8)}`;
  print('→ GET /sse', 'Accept: text/event-stream');
  print('← 200, and it stays open', 'Content-Type: text/event-stream', 'event: endpoint', `data: ${endpoint}`);
  for (const message of [initialize('2024-11-05'), INITIALIZED, toolCall(trip)]) {
    print(`→ POST ${endpoint}`, JSON.stringify(message));
    print('← 202');
    await new Promise<void>((answered) => {
      near.onmessage = (sent) => {
        print('← on the stream of GET /sse', 'event: message', `data: ${JSON.stringify(sent)}`);
        if ('id' in sent) answered();
      };
      void near.send(message).then(() => 'id' in message || answered());
    });
  }
  await server.close();
}

/** Returns a way to POST one message to `answer`. */
function poster(answer: (request: Request) => Promise<Response>, { leaveOut }: Trip, print: Print): Post {
  const show = (headers: [string, string | null][]): string[] =>
    headers.flatMap(([name, value]) => (value === null ? [] : `${name}: ${value}`));
  return async (message, more) => {
    const all = { 'Content-Type': 'application/json', Accept: 'application/json, text/event-stream', ...more };
    const headers = Object.entries(all).filter(([name]) => name !== leaveOut);
    const body = JSON.stringify(message);
    print('→ POST /mcp', ...show(headers), body);
    const response = await answer(new Request('http://localhost/mcp', { method: 'POST', headers, body }));
    const shown = show(['Content-Type', 'Mcp-Session-Id'].map((name) => [name, response.headers.get(name)]));
    print(`← ${response.status}`, ...shown, ...(await response.text()).split('\n').filter(Boolean));
    return response.headers;
  };
}

async function withSession(trip: Trip, print: Print): Promise<void> {
  const transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
  await createServer().connect(transport);
  const post = poster((request) => transport.handleRequest(request), trip, print);
  const session = (await post(initialize('2025-11-25'))).get('Mcp-Session-Id') ?? '';
  const headers = { 'MCP-Protocol-Version': '2025-11-25', 'Mcp-Session-Id': session };
  await post(INITIALIZED, headers);
  await post(toolCall(trip), headers);
  await transport.close();
}

async function stateless(trip: Trip, print: Print): Promise<void> {
  const handler = createMcpHandler(createServer);
  const post = poster((request) => handler.fetch(request), trip, print);
  const headers = { 'MCP-Protocol-Version': '2026-07-28', 'Mcp-Method': 'tools/call', 'Mcp-Name': TOOL };
  await post(toolCall(trip, MODERN), headers);
  await handler.close();
}

const WAYS = { stdio: overStdio, 'sse-2024': overSse, 'streamable-2025': withSession, 'streamable-2026': stateless };

export async function trace(trip: Trip): Promise<string> {
  const parts: string[] = [];
  await WAYS[trip.transport](trip, (...lines) => parts.push(lines.join('\n')));
  return parts.join('\n\n');
}
