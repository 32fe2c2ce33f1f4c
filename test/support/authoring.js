// A server's project on disk, as its author has it. Plain JavaScript, so that the benchmark can use it too.

import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratch } from './gangway.js';

const SERVER = `
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { greeting, tools } from './src/tools.mjs';

const results = {
  initialize: () => ({ protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'greeter', version: '1' } }),
  'tools/list': () => ({ tools }),
  'tools/call': ({ name, arguments: { who } }) => {
    appendFileSync(new URL('calls.log', import.meta.url), name + ' ' + who + '\\n');
    return tools.some((tool) => tool.name === name) && { content: [{ type: 'text', text: greeting + ', ' + who }] };
  },
};
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = results[method]?.(params);
  const outcome = result ? { result } : { error: { code: -32601, message: 'Not found' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }));
}`;

export const GREET = {
  name: 'greet',
  description: 'Greets.',
  inputSchema: { type: 'object', properties: { who: { type: 'string' } } },
};

export function project() {
  const folder = scratch();
  /** Saves as most editors do: to another name, and then over the file. */
  function save(path, text) {
    const file = join(folder, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.tmp`, text);
    renameSync(`${file}.tmp`, file);
  }
  const define = (greeting, tools = [GREET]) =>
    save('src/tools.mjs', `export const greeting = '${greeting}', tools = ${JSON.stringify(tools)};`);
  save('greeter.mjs', SERVER);
  save('calls.log', '');
  define('Hello');
  return { folder, save, define, words: [process.execPath, join(folder, 'greeter.mjs')] };
}
