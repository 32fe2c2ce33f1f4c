import { InMemoryTransport } from '@modelcontextprotocol/server';
import { expect, test } from 'vitest';
import { createHelloServer } from '../../examples/hello/server.ts';
import { ERAS, connect, overStdio, startExample, textOf } from './clients.ts';

test.each(ERAS)('greets over stdio in %s', async (era) => {
  const client = await connect(overStdio('hello'), era);
  expect(client.getNegotiatedProtocolVersion()).toBe(era);

  const before = Date.now();
  const result: any = await client.callTool({ name: 'hello_world', arguments: { name: 'ñ語🦊' } });
  expect(result.structuredContent).toEqual({ name: 'ñ語🦊', message: 'Hello, ñ語🦊!', date: expect.any(String) });
  expect(Date.parse(result.structuredContent.date)).toBeGreaterThanOrEqual(before);
  expect(textOf(result)).toBe(`Hello, ñ語🦊! It is now ${result.structuredContent.date}.`);
  expect(await client.callTool({ name: 'hello_world', arguments: {} })).toMatchObject({ isError: true });
});

test('greets over the in-memory transport', async () => {
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createHelloServer().connect(far);
  const client = await connect(near, '2025-11-25');
  expect(textOf(await client.callTool({ name: 'hello_world', arguments: { name: 'page' } }))).toMatch(/^Hello, page!/);
});

test('ends with its input', async () => {
  const { child, ended } = startExample('hello');
  child.stdin.end();
  expect(await ended).toEqual({ code: 0, stderr: '' });
});
