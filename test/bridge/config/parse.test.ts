import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { stringify } from 'smol-toml';
import { describe, expect, test, vi } from 'vitest';
import { parseConfig } from '../../../bridge/config/parse.ts';
import { expand } from '../../../bridge/config/variables.ts';
import { GangwayError } from '../../../shared/errors.ts';
import { someone, useScratch } from './registry-setup.ts';

const { write, load } = useScratch();
const samples = join(import.meta.dirname, '../../fixtures/configs');
const sample = (name) => readFileSync(join(samples, name), 'utf8');
const entry = (fields) => parseConfig(JSON.stringify({ mcpServers: { a: fields } }));
const configOf = (fields) => entry(fields).servers[0].config;

describe.each(readdirSync(samples))('%s', (name) => {
  test.each([
    ['as written', (text) => text],
    ['with a BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['indented with tabs', (text) => text.replaceAll('  ', '\t')],
  ])('gives the same servers %s', (_, vary) => {
    vi.stubEnv('FILES_KEY', 'files-key');
    vi.stubEnv('API_KEY', name === 'codex.toml' ? 'files-key' : 'not-this');
    vi.stubEnv('DOCS_KEY', 'docs-key');
    const registry = load({ configFiles: [write(name, vary(sample(name)))] });
    expect(registry.summaries(false)).toMatchObject([{ name: 'files', timeoutMs: 60_000 }, { name: 'docs' }]);
    expect(registry.resolve('files', someone)).toMatchObject({
      command: 'node',
      args: ['server.js', 'two words'],
      env: { API_KEY: 'files-key' },
    });
    expect(registry.resolve('docs', someone)).toMatchObject({
      url: 'https://example.com/mcp',
      headers: { Authorization: 'Bearer docs-key' },
    });
    expect(registry.permissions).toEqual({});
  });
});

test.each([
  '"mcpServers": { "weather": { "command": "node", "args": ["weather.js"] } }',
  '{ "weather": { "command": "node", "args": ["weather.js"] } },',
  '// Add this:\n"weather": { "command": "node", "args": ["weather.js"], }, // and no more',
  '{ "command": "node", "args": ["weather.js"] }',
  '"command": "node",\n"args": ["weather.js"]',
  '{ "mcpServers": {\n\u00a0\u00a0...,\n"weather": { "command": "node weather.js" } } }',
  '{ "mcpServers": [{ "name": "weather", "command": "node", "args": ["weather.js"] }] }',
  '{ "editor.fontSize": 14, "mcp": { "servers": { "weather": { "command": "node", "args": ["weather.js"] } } } }',
  '```toml\n[mcp_servers.weather]\ncommand = "node"\nargs = ["weather.js"]\n```',
  JSON.stringify({
    projects: {
      [process.cwd()]: { mcpServers: { weather: { command: 'node', args: ['weather.js'] } } },
      '/other': { mcpServers: { b: { command: 'b' } } },
    },
  }),
])('reads the fragment %j', (text) => {
  expect(parseConfig(text).servers).toEqual([{ name: 'weather', config: { command: 'node', args: ['weather.js'] } }]);
});

test.each([
  ['{\n  "mcpServers": {\n    "a": { "command": "x" "args": [] }\n  }\n}', 'c.json:3:27: Expected a comma'],
  ['{\r\n"a": { "command": "x"', 'c.json:2:22: Expected a closing }'],
  ['"a": { "command": x }', 'c.json:1:19: This is not JSON'],
  ['{ “a”: {} }', 'c.json:1:3: JSON needs straight double quotes'],
  ['{ "command": "C:\\Users\\x" }', 'c.json:1:14: This string has a lone backslash'],
  ['{ "command": "C:\\temp\\new" }', 'a path with lone backslashes'],
  ['text\n```json\n{ "command": }\n```', 'c.json:3:14: Expected a value'],
  ['```\n{"command":"a"}\n```\n```\n{"command":"b"}\n```', 'code blocks at lines 1 and 4'],
  ['[mcp_servers.a]\ncommand = node', 'c.json:2:11: Invalid TOML'],
  ['{ "a": { "command": "x", "args": "-y z" } }', 'c.json:1:34: Server "a": "args" must be a list'],
  ['{ "a": { "command": "x", "url": "http://h" } }', 'has both "command" and "url"'],
  ['{ "a": { "command": "x", "command": "y" } }', '"command" twice'],
  ['{ "a": { "command": "x | y" } }', 'c.json:1:8: Server "a": A pipe'],
  ['{ "a": { "url": "ftp://h" } }', 'starts with http://'],
  ['{ "a": { "url": "http://h", "headers": { "X": "a\\r\\nY: b" } } }', 'HTTP does not allow'],
  ['{ "mcpServers": { "a": { "comand": "x" } } }', 'needs a "command" or a "url"'],
  ['{ "mcpServers": { "..": { "command": "x" } } }', 'cannot be named'],
  ['{ "mcpServers": {}, "permissions": { "guests": { "denny": [] } } }', '"denny" is no kind of rule'],
  ['{ "name": "a package" }', 'No MCP servers here'],
  ['', 'c.json: This is empty'],
  [`{${'"a":{"command":"x"},'.repeat(1001)}}`, 'more than 1000 servers'],
  ['['.repeat(100_000), 'nested too deeply'],
])('fault %#: names the cause', (text, message) => {
  expect(() => parseConfig(text, 'c.json')).toThrow(message);
});

test('numbers keep their digits as text', () => {
  const text = '{ "command": "x", "args": [8080, 1.10], "env": { "ID": 9223372036854775801, "ON": true, "NO": null } }';
  expect(parseConfig(text).servers[0].config).toEqual({
    command: 'x',
    args: ['8080', '1.10'],
    env: { ID: '9223372036854775801', ON: 'true' },
  });
});

test('a timeout is read in its host’s unit, and a doubtful one is noted', () => {
  const read = (fields) => configOf({ command: 'x', ...fields }).timeoutMs;
  expect([
    read({ timeout: 30 }),
    read({ timeout: 30_000 }),
    read({ timeout: 500, trust: false }),
    read({ timeoutMs: 1e12 }),
  ]).toEqual([30_000, 30_000, 500, 2 ** 31 - 1]);
  expect(entry({ command: 'x', timeout: 2000 }).notes).toEqual([expect.stringContaining('seconds to Cline')]);
});

test('rights and helpers of other hosts are dropped, with a note', () => {
  const { servers, notes } = entry({ url: 'http://h', autoApprove: ['*'], headersHelper: 'run-me' });
  expect(servers[0].config).toEqual({ url: 'http://h' });
  expect(notes).toEqual([expect.stringContaining('not carried over'), expect.stringContaining('never run')]);
});

test('every way to switch a server off is honoured', () => {
  expect(configOf({ command: 'x', enabled: false }).disabled).toBe(true);
  expect(
    parseConfig('{ "mcp": { "excluded": ["a"] }, "mcpServers": { "a": { "command": "x" } } }').servers[0].config
      .disabled,
  ).toBe(true);
});

test('a server of an unknown transport is left out, and the rest are kept', () => {
  const { servers, notes } = parseConfig('{ "a": { "type": "ws", "url": "ws://h" }, "b": { "command": "x" } }');
  expect(servers.map(({ name }) => name)).toEqual(['b']);
  expect(notes).toEqual([expect.stringContaining('"ws"')]);
});

const text = fc
  .string({ unit: fc.constantFrom(...'ab "\'\\/*#${}:,.\n`é語', '🦊', '```', '${A}', '//') })
  .filter((value) => !/^[ab]:\n/.test(value));
const server = fc.record({
  command: fc.constant('node'),
  args: fc.array(text, { minLength: 1 }),
  env: fc.dictionary(fc.constantFrom('A', 'B'), text, { minKeys: 1 }),
});

test('any server survives JSON and TOML', () => {
  fc.assert(
    fc.property(
      server,
      fc.constantFrom('a b', 'servers', 'command', 'mcp', '語'),
      fc.nat(4),
      (config, name, indent) => {
        expect(parseConfig(JSON.stringify({ mcpServers: { [name]: config } }, null, indent)).servers).toEqual([
          { name, config },
        ]);
        const [fromToml] = parseConfig(stringify({ mcp_servers: { [name]: config } })).servers;
        expect(fromToml.config.args.map((arg) => expand(arg, () => 'expanded'))).toEqual(config.args);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test('a damaged sample gives servers or a config error, never a crash', () => {
  fc.assert(
    fc.property(
      fc.constantFrom(...readdirSync(samples).map(sample)),
      fc.nat(400),
      fc.nat(30),
      text,
      (whole, at, cut, inserted) => {
        try {
          parseConfig(whole.slice(0, at) + inserted + whole.slice(at + cut));
        } catch (error) {
          expect(error).toBeInstanceOf(GangwayError);
        }
      },
    ),
    { seed: 1, numRuns: 1000 },
  );
});
