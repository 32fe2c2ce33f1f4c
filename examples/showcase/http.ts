// Streamable HTTP in both eras, at one URL.
import { randomUUID } from 'node:crypto';
import { serve } from '@hono/node-server';
import {
  WebStandardStreamableHTTPServerTransport,
  createMcpHandler,
  hostHeaderValidationResponse,
  isLegacyRequest,
  localhostAllowedHostnames,
  localhostAllowedOrigins,
  originValidationResponse,
} from '@modelcontextprotocol/server';
import { changes } from './changes.ts';
import { createShowcaseServer } from './server.ts';

const MAX_SESSIONS = 500;

// In 2026-07-28 each request stands alone, and a new server answers it.
const modern = createMcpHandler(() => createShowcaseServer({ era: 'modern', transport: 'http' }), {
  legacy: 'reject',
  bus: changes,
});

// Before that, `initialize` opened a session, and later requests named it in a header.
const sessions = new Map<string, WebStandardStreamableHTTPServerTransport>();

async function answerLegacy(request: Request): Promise<Response> {
  const id = request.headers.get('mcp-session-id');
  if (id === null) return openSession(request);
  // A 404 tells the client to shake hands again.
  return (
    sessions.get(id)?.handleRequest(request) ?? new Response('No such session. Initialize again.', { status: 404 })
  );
}

async function openSession(request: Request): Promise<Response> {
  const transport = new WebStandardStreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: async (id) => {
      sessions.set(id, transport);
      // Clients often leave without a word, so the oldest session makes room.
      if (sessions.size > MAX_SESSIONS) await sessions.values().next().value?.close();
    },
  });
  transport.onclose = () => sessions.delete(transport.sessionId ?? '');
  await createShowcaseServer({ era: 'legacy', transport: 'http' }).connect(transport);
  const response = await transport.handleRequest(request);
  // It was no `initialize`, and the transport has refused it.
  if (transport.sessionId === undefined) await transport.close();
  return response;
}

async function answer(request: Request): Promise<Response> {
  // Any web page can make a browser send requests to localhost. These two headers give it away.
  const refusal =
    hostHeaderValidationResponse(request, localhostAllowedHostnames()) ??
    originValidationResponse(request, localhostAllowedOrigins());
  if (refusal) return refusal;
  if (new URL(request.url).pathname !== '/mcp') return new Response('The server is at /mcp.', { status: 404 });
  return (await isLegacyRequest(request)) ? answerLegacy(request) : modern.fetch(request);
}

export function serveHttp(port: number): void {
  serve({ fetch: answer, hostname: '127.0.0.1', port, overrideGlobalObjects: false }, (address) =>
    console.log(`http://127.0.0.1:${address.port}/mcp`),
  ).on('error', (error: NodeJS.ErrnoException) => {
    console.error(`Could not listen on port ${port} (${error.code}). Give another port, or none for any free one.`);
    process.exitCode = 1;
  });
}
