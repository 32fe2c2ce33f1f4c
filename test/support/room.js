// A shared bridge and raw clients of it. Plain JavaScript, since the benchmark and the nginx test use it too.

import { WebSocket } from 'ws';
import { config, entry, fixture, scratch, serve } from './gangway.js';

/** The config entry of a server in test/fixtures/servers. */
export const server = (name, ...args) => entry(fixture(name, ...args));

/** Resolves with the socket and a promise of its close code, or rejects with the HTTP `status` and the error's `code`. */
export function dial(url, protocols, onMessage, options) {
  const socket = new WebSocket(url.replace(/^http/, 'ws'), protocols, options).on('message', onMessage);
  const closed = new Promise((resolve) => socket.on('close', resolve));
  return new Promise((resolve, reject) => {
    socket.on('open', () => resolve({ socket, closed })).on('error', reject);
    socket.on('unexpected-response', async (_, response) => {
      const body = Buffer.concat(await response.toArray()).toString();
      reject(Object.assign(new Error(body), { status: response.statusCode }, body[0] === '{' && JSON.parse(body)));
    });
  });
}

/** MCP over any way of sending a line. Give what comes back to `receive`. */
function speaker(send) {
  const waiting = new Map();
  let count = 0;
  const client = {
    send,
    lines: [],
    messages: [],
    /** Sent with each request. `MODERN` makes it a client of 2026-07-28. */
    meta: undefined,
    receive(line) {
      const message = line.trim().startsWith('{') ? JSON.parse(line.trim()) : {};
      client.lines.push(line);
      client.messages.push(message);
      if (!message.method) waiting.get(message.id)?.(message);
    },
    /** Sends any text, and resolves with the reply that has this id. */
    raw(line, id) {
      return new Promise((resolve) => {
        waiting.set(id, resolve);
        send(line);
      });
    },
    request(method, params = {}, id = ++count) {
      const _meta = (client.meta ?? params._meta) && { ...client.meta, ...params._meta };
      return client.raw(JSON.stringify({ jsonrpc: '2.0', id, method, params: { ...params, _meta } }), id);
    },
    notify: (method, params) => send(JSON.stringify({ jsonrpc: '2.0', method, params })),
    call: (name, args = {}, more = {}) => client.request('tools/call', { name, arguments: args, ...more }),
    async text(name, args) {
      const { result, error } = await client.call(name, args);
      if (error) throw new Error(error.message);
      return result.content[0].text;
    },
    value: async (name, args) => JSON.parse(await client.text(name, args)),
    async initialize() {
      const clientInfo = { name: 'test', version: '1' };
      const reply = await client.request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
      client.notify('notifications/initialized');
      return reply;
    },
    notified: (method) => client.messages.filter((message) => message.method === `notifications/${method}`),
  };
  return client;
}

export const MODERN = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {
    roots: {},
    elicitation: { form: {} },
    extensions: { 'io.modelcontextprotocol/tasks': {} },
  },
};

/** Clients of the bridge at `base`. `options` go to each socket. */
export function clientsOf(base, options = {}) {
  const page = (token) => ['gangway', `token.${token}`];
  return {
    base,
    async join(body, headers) {
      const response = await fetch(`${base}api/join`, { method: 'POST', body: JSON.stringify(body), headers });
      return { status: response.status, ...(await response.json()) };
    },

    /** An outside client. */
    async plain(name, token) {
      const client = speaker((line) => dialled.socket.send(line));
      const dialled = await dial(
        `${base}mcp/${name}?token=${token}`,
        'mcp',
        (data) => client.receive(String(data)),
        options,
      );
      return Object.assign(client, dialled);
    },

    /** A page's control socket. `last` has the latest of each event. */
    async control(token) {
      const waiting = [];
      const peer = { last: {}, events: [] };
      const receive = (data) => {
        const message = JSON.parse(data);
        if (!message.event) return waiting[message.id](message);
        peer.last[message.event] = message.data;
        peer.events.push(message);
      };
      Object.assign(peer, await dial(`${base}ws/control`, page(token), receive, options));
      peer.ask = async (method, params = {}) => {
        const { result, error } = await new Promise((resolve) =>
          peer.socket.send(JSON.stringify({ id: waiting.push(resolve) - 1, method, params })),
        );
        if (error) throw Object.assign(new Error(error.message), error);
        return result;
      };
      // The greeting comes before any answer.
      await peer.ask('greeted').catch(() => {});
      return peer;
    },

    /** A page's socket to a server. `resume` dials again where it left off. */
    async channel(name, token) {
      const state = { channel: '', run: 1, after: 0 };
      const up = (header, body = '') => client.socket.send(Buffer.from(`${JSON.stringify(header)}\n${body}`));
      const client = Object.assign(
        speaker((line) => up({ t: 'send', run: state.run }, line)),
        { frames: [], up },
      );
      const receive = (data) => {
        const [head, ...lines] = String(data).split('\n');
        const header = JSON.parse(head);
        client.frames.push({ ...header, body: lines.join('\n') });
        if (header.t === 'attached') state.channel = header.channel;
        if (header.t === 'start') state.run = header.run;
        if (header.t === 'status') client.status = header.status;
        if (header.t === 'stdout') lines.filter(Boolean).forEach(client.receive);
        if (!header.n || header.t === 'sent') return;
        state.after = header.n;
        if (client.socket?.readyState === WebSocket.OPEN) up({ t: 'ack', n: header.n });
      };
      client.resume = async () => {
        const url = `${base}ws/server/${name}?client=a&channel=${state.channel}&after=${state.after}`;
        return Object.assign(client, await dial(url, page(token), receive, options));
      };
      return client.resume();
    },
  };
}

/** A config and a state folder, on which a bridge can be started more than once. */
export function venue({ mcpServers, ...extra }) {
  const home = scratch();
  const words = [...config(mcpServers, extra), '--host', '127.0.0.1'];
  return {
    home,
    async start(flags = ['--share']) {
      const bridge = await serve([...words, ...flags], { home });
      return { ...bridge, ...clientsOf(`${bridge.origin}/`) };
    },
  };
}
