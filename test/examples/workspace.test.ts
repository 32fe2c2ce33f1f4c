import { mkdirSync, readFileSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { scratch } from '../support/gangway.js';
import { built, startExample, textOf } from './clients.ts';

const WELCOME = readFileSync(join(import.meta.dirname, '../../examples/workspace/sample/welcome.txt'), 'utf8');
const SAMPLE = [
  { name: 'code_example.py', type: 'file' },
  { name: 'welcome.txt', type: 'file' },
];

async function open(...args: string[]) {
  const client = new Client({ name: 'test', version: '1.0.0' });
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [built('workspace'), ...args] }));
  // Listing first makes the client check each result against its output schema.
  const { tools } = await client.listTools();
  return { client, tools, call: (name: string, path?: string) => client.callTool({ name, arguments: { path } }) };
}

test('lists, reads and counts the sample, as tools and as resources', async () => {
  const { client, tools, call } = await open();
  expect(tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint])).toEqual([
    ['list_directory', true],
    ['read_file', true],
    ['count_lines', true],
  ]);
  expect((await call('list_directory')).structuredContent).toEqual({ entries: SAMPLE });
  expect(textOf(await call('read_file', 'welcome.txt'))).toBe(WELCOME);
  expect(textOf(await call('count_lines', 'welcome.txt'))).toBe('welcome.txt has 2 lines.');

  const { resources } = await client.listResources();
  expect(resources.map(({ uri }) => uri)).toEqual(['workspace:///code_example.py', 'workspace:///welcome.txt']);
  expect((await client.readResource({ uri: 'workspace:///welcome.txt' })).contents).toMatchObject([{ text: WELCOME }]);
});

test('fills the folder that it is given only if that is empty', async () => {
  const folder = join(scratch(), 'new', 'copy');
  await open(folder);
  rmSync(join(folder, 'code_example.py'));
  writeFileSync(join(folder, 'welcome.txt'), 'mine');

  const { call } = await open(folder);
  expect(textOf(await call('list_directory', '.'))).toBe('welcome.txt');
  expect(textOf(await call('read_file', 'welcome.txt'))).toBe('mine');
});

test('counts lines however they end, and reads names that need escaping', async () => {
  const folder = scratch();
  const files = { empty: '', open: 'a\nb', blank: '\n\n\n', '..100% crlf#': 'a\r\nb\r\n' };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const { client, call } = await open(folder);

  const counts = await Promise.all(Object.keys(files).map((name) => call('count_lines', name)));
  expect(counts.map((result: any) => result.structuredContent.lineCount)).toEqual([0, 2, 3, 2]);
  for (const { name, uri } of (await client.listResources()).resources) {
    expect((await client.readResource({ uri })).contents).toMatchObject([{ text: files[name] }]);
  }
});

test('nothing leads out of the folder, and no error names a path on the machine', async () => {
  const outer = scratch();
  const folder = join(outer, 'copy');
  mkdirSync(folder);
  mkdirSync(join(outer, 'copy-sibling'));
  for (const file of ['secret', 'copy-sibling/secret']) writeFileSync(join(outer, file), 'TOP SECRET');
  writeFileSync(join(folder, 'inside'), 'fine');
  writeFileSync(join(folder, 'large'), Buffer.alloc(1024 * 1024 + 1));
  symlinkSync(join(outer, 'secret'), join(folder, 'file-link'));
  symlinkSync(outer, join(folder, 'folder-link'));
  symlinkSync('loop', join(folder, 'loop'));
  symlinkSync('inside', join(folder, 'inside-link'));
  const { client, call } = await open(folder);

  const paths = ['..', '../secret', '../copy-sibling/secret', 'file-link', 'folder-link', 'folder-link/secret'];
  for (const path of [...paths, 'loop', 'missing', 'nul\0', 'large']) {
    for (const tool of ['list_directory', 'read_file', 'count_lines']) {
      const result = await call(tool, path);
      expect(result.isError, `${tool} ${path}`).toBe(true);
      expect(textOf(result)).not.toContain(outer);
    }
    await expect(client.readResource({ uri: `workspace:///${encodeURIComponent(path)}` })).rejects.toThrow();
    await expect(client.request({ method: 'fs/readFile', params: { path } }, undefined as any)).rejects.toMatchObject({
      code: -32602,
    });
  }
  expect(textOf(await call('read_file', join(outer, 'secret')))).toContain('is outside the workspace');
  expect(textOf(await call('list_directory', '.'))).toBe('inside\ninside-link\nlarge');
  expect(textOf(await call('read_file', 'inside-link'))).toBe('fine');
});

test.each(['without', 'after'])('answers the plain JSON-RPC methods %s a handshake', async (when) => {
  const { ask } = startExample('workspace');
  if (when === 'after') {
    await ask('initialize', {
      protocolVersion: '2025-11-25',
      capabilities: {},
      clientInfo: { name: 't', version: '1' },
    });
  }
  const description = expect.any(String);
  expect((await ask('project/listTools')).result).toEqual([
    {
      name: 'project/countLines',
      description,
      parameters: [{ name: 'path', description, type: 'string', required: true }],
    },
  ]);
  expect((await ask('fs/listDirectory', { path: '.' })).result).toEqual(SAMPLE);
  expect((await ask('fs/readFile', { path: 'welcome.txt' })).result).toEqual({ content: btoa(WELCOME) });
  const count = { name: 'project/countLines', parameters: { path: 'welcome.txt' } };
  expect((await ask('project/executeTool', count)).result).toEqual({
    result: { lineCount: 2 },
    stdout: '',
    stderr: '',
  });

  expect((await ask('project/executeTool', { ...count, name: 'other' })).error.code).toBe(-32602);
  expect((await ask('fs/readFile')).error).toEqual({ code: -32602, message: expect.stringContaining('path') });
  expect((await ask('server/discover')).error.code).toBe(-32601);
});

test.each(['end of input', 'SIGTERM'])('removes its temporary copy on %s', async (how) => {
  const temporary = scratch();
  const { child, ask, ended } = startExample('workspace', [], { TMPDIR: temporary });
  await ask('ping');
  expect(readdirSync(temporary)).toHaveLength(1);

  if (how === 'SIGTERM') child.kill();
  else child.stdin.end();
  expect(await ended).toEqual({ code: 0, stderr: '' });
  expect(readdirSync(temporary)).toEqual([]);
});
