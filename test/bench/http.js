// What Gangway adds to a small call over Streamable HTTP: one SDK client calls server-everything directly, another
// through `/mcp/<server>`. They take turns, so that a busy machine slows both alike.

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { WebSocketClientTransport } from '@modelcontextprotocol/sdk/client/websocket.js';
import { WebSocket } from 'ws';
import { everythingOver } from '../fixtures/everything-http.js';
import { cleanUp, config, later, serve } from '../support/gangway.js';

const WARM_UP = 200;
const CALLS = 1000;
const TARGET_MS = 5;

globalThis.WebSocket ??= WebSocket;

async function timedClient(transport) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(transport);
  later(() => client.close());
  const times = [];
  return {
    async call() {
      const start = performance.now();
      const { content } = await client.callTool({ name: 'echo', arguments: { message: 'hi' } });
      times.push(performance.now() - start);
      if (content[0].text !== 'Echo: hi') throw new Error(`Wrong result: ${JSON.stringify(content)}`);
    },
    at: (share) => times.slice(WARM_UP).sort((a, b) => a - b)[Math.floor(CALLS * share)],
  };
}

try {
  const url = await everythingOver('http');
  const { ws, token } = await serve(config({ far: { url } }));
  const direct = await timedClient(new StreamableHTTPClientTransport(new URL(url)));
  const relayed = await timedClient(new WebSocketClientTransport(new URL(`${ws}/mcp/far?token=${token}`)));
  for (let call = 0; call < WARM_UP + CALLS; call++) {
    await direct.call();
    await relayed.call();
  }
  const row = (share) => {
    const [alone, through] = [direct.at(share), relayed.at(share)];
    return {
      'direct, ms': +alone.toFixed(2),
      'through Gangway, ms': +through.toFixed(2),
      'added, ms': +(through - alone).toFixed(2),
    };
  };
  console.table({ median: row(0.5), p95: row(0.95) });
  if (row(0.5)['added, ms'] >= TARGET_MS) process.exitCode = 1;
} finally {
  await cleanUp();
}
