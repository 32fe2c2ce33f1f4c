// What Gangway adds to a small call over Streamable HTTP: one SDK client calls server-everything directly, another
// through `/mcp/<server>`. They take turns, so that a busy machine slows both alike.

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { WebSocketClientTransport } from '@modelcontextprotocol/sdk/client/websocket.js';
import { WebSocket } from 'ws';
import { everythingOver } from '../fixtures/everything-http.js';
import { config, later, serve } from '../support/gangway.js';
import { Samples, atMost, printTable } from './table.js';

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

export async function run() {
  const url = await everythingOver('http');
  const { ws, token } = await serve(config({ far: { url } }));
  const direct = await timedClient(new StreamableHTTPClientTransport(new URL(url)));
  const relayed = await timedClient(new WebSocketClientTransport(new URL(`${ws}/mcp/far?token=${token}`)));
  for (let call = 0; call < WARM_UP + CALLS; call++) {
    await direct.call();
    await relayed.call();
  }
  const samples = new Samples();
  samples.add('direct', { median: direct.at(0.5), p95: direct.at(0.95) });
  samples.add('Gangway', { median: relayed.at(0.5), p95: relayed.at(0.95), added: relayed.at(0.5) - direct.at(0.5) });
  const rows = [
    { id: 'median', work: 'a small call, median', unit: 'ms' },
    { id: 'p95', work: 'a small call, p95', unit: 'ms' },
    { id: 'added', work: 'added to the median', unit: 'ms', target: atMost(TARGET_MS, 'ms') },
  ];
  printTable(`Streamable HTTP (${CALLS} calls each)`, ['Gangway', 'direct'], rows, samples);
}
