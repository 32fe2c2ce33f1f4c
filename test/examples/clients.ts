import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Client, type ClientOptions, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';

export const ERAS = ['2026-07-28', '2025-11-25'] as const;

export const built = (name: string) => join(import.meta.dirname, '../../dist/examples', `${name}.js`);

export const overStdio = (name: string, env: Record<string, string> = {}) =>
  new StdioClientTransport({ command: process.execPath, args: [built(name)], env, stderr: 'pipe' });

/** A client of the given era that is closed when the test ends. */
export async function connect(transport: Transport, era: string, options: ClientOptions = {}) {
  const mode = era === '2026-07-28' ? { pin: era } : 'legacy';
  const client = new Client({ name: 'test', version: '1.0.0' }, { ...options, versionNegotiation: { mode } });
  onTestFinished(() => client.close());
  await client.connect(transport);
  return client;
}

/** An example as a bare process, for what a client would hide: raw lines and how it ends. */
export function startExample(name: string, args: string[] = [], env: Record<string, string> = {}) {
  const child = spawn(process.execPath, [built(name), ...args], { env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill());
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const nextLine = async (): Promise<string> => (await lines.next()).value;
  const send = (method: string, params: unknown) =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`);
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  return {
    child,
    nextLine,
    send,
    ended: once(child, 'close').then(([code]) => ({ code, stderr })),
    async ask(method: string, params: unknown = {}) {
      send(method, params);
      return JSON.parse(await nextLine());
    },
  };
}

export const textOf = (result: any): string => result.content[0].text;
