// The methods of servers from before the handshake. They go with no card, so that not even a progress token is added.

import { TUTORIAL_CALL } from '../calls/call.ts';
import { GangwayError, messageOf } from '../errors.ts';
import { asObject, asString, parseJson, stringifyJson, type Json } from '../json/json.ts';
import type { ConsoleHost, Turn } from './session.ts';

const COUNT_LINES = 'project/countLines';

const misshapen = (wanted: string, result: Json): GangwayError =>
  new GangwayError('rpc', `The result should be ${wanted}, but is ${stringifyJson(result).slice(0, 500)}`);

async function ask(host: ConsoleHost, server: string, method: string, params: object): Promise<Json> {
  try {
    return asObject(parseJson(await host.request(server, method, JSON.stringify(params)))).result ?? null;
  } catch (error) {
    // Only the message of an error crosses from the page's worker.
    if (!/^(?:MCP error -32601|method not found|unknown method)/i.test(messageOf(error))) throw error;
    throw new GangwayError('rpc', `${server} does not answer ${method}, which is not MCP. "tools" shows what it has.`);
  }
}

/** A folder's name ends in a slash. */
export async function listDirectory(host: ConsoleHost, server: string, path: string): Promise<string[]> {
  const result = await ask(host, server, 'fs/listDirectory', { path });
  if (!Array.isArray(result)) throw misshapen('[{name, type}]', result);
  return result.map((entry) => {
    const { name, type } = asObject(entry);
    return `${asString(name) ?? stringifyJson(entry)}${/^dir/i.test(String(type)) ? '/' : ''}`;
  });
}

export async function cat({ host, server, print }: Turn, path: string): Promise<void> {
  const result = await ask(host, server, 'fs/readFile', { path });
  let binary: string;
  try {
    binary = atob(asString(asObject(result).content) ?? '?');
  } catch {
    throw misshapen('{content} in base64', result);
  }
  print(new TextDecoder().decode(new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at))));
}

export async function countLines({ host, server, print, warn, signal }: Turn, path: string): Promise<void> {
  // This starts the server, so that its start is not timed.
  await host.list(server, 'tool');
  signal.throwIfAborted();
  const sentAt = performance.now();
  let failed = true;
  try {
    const result = await ask(host, server, TUTORIAL_CALL, { name: COUNT_LINES, parameters: { path } });
    const { result: counted, stdout, stderr } = asObject(result);
    const { lineCount } = asObject(counted);
    if (stdout) print(String(stdout));
    if (stderr) warn(String(stderr));
    if (typeof lineCount !== 'number') throw misshapen('{result: {lineCount}}', result);
    print(`${path}: ${lineCount} ${lineCount === 1 ? 'line' : 'lines'}`);
    failed = false;
  } finally {
    host.latencies.add(server, COUNT_LINES, performance.now() - sentAt, failed);
  }
}
