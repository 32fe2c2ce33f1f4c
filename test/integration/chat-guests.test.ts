import { expect, test } from 'vitest';
import { config, entry, fixture, scratch, serve } from '../support/gangway.js';
import { KEY, startModel } from '../support/model.js';
import { clientsOf } from '../support/room.js';

const request = (text) => ({ messages: [{ role: 'user', parts: [{ type: 'text', text }] }], tools: [] });
let count = 0;
const step = (peer, text, more) => peer.ask('chat.step', { id: `step ${count++}`, request: request(text), ...more });
const left = (peer) => peer.last['chat.setup'].left;

async function roomWith(...flags) {
  const { mock, args, env } = await startModel();
  mock.onMessage('hi', { content: 'Hello', usage: { prompt_tokens: 30, completion_tokens: 10 } });
  mock.onMessage('slow', { content: 'word '.repeat(2000) }, { chunkSize: 5, latency: 20 });
  mock.onMessage('busy', { error: { message: 'Organization org-42 is over its quota' }, status: 429 });
  const words = ['--share', '--host', '127.0.0.1', ...args, ...flags, ...config({ w: entry(fixture('witness')) })];
  const home = scratch();
  async function start() {
    const bridge = await serve(words, { env, home });
    const { control, join } = clientsOf(`${bridge.origin}/`);
    async function guest(known) {
      const token = known ?? (await join({ invitation: bridge.guestToken })).token;
      return Object.assign(await control(token), { token });
    }
    return { mock, bridge, owner: await control(bridge.token), guest, start };
  }
  return start();
}

test('a guest chats only while the owner allows it, and never chooses the model', async () => {
  const { mock, owner, guest } = await roomWith();
  const ada = await guest();
  await expect(step(ada, 'hi')).rejects.toMatchObject({ code: 'forbidden' });
  await expect(ada.ask('chat.guests', { on: true, each: 1e6, room: 1e6 })).rejects.toMatchObject({ code: 'forbidden' });
  expect(ada.last['chat.setup']).toBeUndefined();

  await owner.ask('chat.guests', { on: true, each: 10_000, room: 50_000 });
  await expect(ada.ask('chat.choose', { provider: 'openai', model: 'dear' })).rejects.toMatchObject({
    code: 'forbidden',
  });
  const result = await step(ada, 'hi', { request: { ...request('hi'), model: 'dear', maxTokens: 1e6 } });
  expect(JSON.parse(result.sent)).toMatchObject({ model: 'test-model', max_tokens: 2048 });
  expect(left(ada)).toBe(10_000 - 40);

  const running = step(ada, 'slow');
  await expect.poll(() => ada.last['chat.text']?.text).toContain('word');
  await owner.ask('chat.guests', { on: false, each: 10_000, room: 50_000 });
  expect((await running).ending).toBe('stopped');
  for (const hidden of [KEY, mock.url])
    expect(JSON.stringify([ada.events, owner.events, result])).not.toContain(hidden);
});

test('requests at once cannot pass the budget, and stopping one gives nothing back', async () => {
  const { mock, guest } = await roomWith('--guest-chat', '--guest-tokens', '3200', '--room-tokens', '6400');
  const [ada, bob, cy] = [await guest(), await guest(), await guest()];
  const first = step(ada, 'slow', { id: 'first' });
  await expect(step(ada, 'slow')).rejects.toThrow('Your budget has');
  void step(bob, 'slow');
  await expect.poll(() => [ada, bob].every(({ last }) => last['chat.text'])).toBe(true);
  await expect(step(cy, 'hi')).rejects.toThrow('The room’s budget has');
  await ada.ask('chat.stop', { id: 'first' });
  expect((await first).ending).toBe('stopped');
  await expect(step(ada, 'hi')).rejects.toMatchObject({ code: 'budget' });
  expect(mock.getRequests()).toHaveLength(2);
});

test('a request that the provider turns down is free, and its words are the owner’s alone', async () => {
  const { owner, guest } = await roomWith('--guest-chat');
  const ada = await guest();
  expect((await step(ada, 'busy')).problem).toMatch(/HTTP 429\)[^(]*$/);
  expect(left(ada)).toBe(100_000);
  expect((await step(owner, 'busy')).problem).toContain('org-42');
  await expect(step(ada, '', { request: { messages: 'x' } })).rejects.toThrow('malformed at "messages"');
});

test('a step is its starter’s alone, is taken once, and what it cost outlasts a restart', async () => {
  const { mock, bridge, guest, start } = await roomWith('--guest-chat');
  const ada = await guest();
  const result = await step(ada, 'hi', { id: 'same' });
  expect(await step(await guest(ada.token), 'hi', { id: 'same' })).toEqual(result);
  await expect((await guest()).ask('chat.step', { id: 'same' })).rejects.toMatchObject({ code: 'lost' });
  expect(mock.getRequests()).toHaveLength(1);
  await bridge.stop();
  expect(left(await (await start()).guest(ada.token))).toBe(100_000 - 40);
});

test('a guest is not told the model’s rules on what is hidden from guests', async () => {
  const servers = { w: entry(fixture('witness')), payroll: entry(fixture('witness'), { disabled: true }) };
  const model = { deny: ['mcp__w__erase', 'mcp__w__crash', 'mcp__payroll__*'] };
  const permissions = { model, guests: { deny: ['mcp__w__erase'] } };
  const bridge = await serve(['--share', '--host', '127.0.0.1', ...config(servers, { permissions })]);
  const { control, join } = clientsOf(`${bridge.origin}/`);
  const [owner, ada] = [
    await control(bridge.token),
    await control((await join({ invitation: bridge.guestToken })).token),
  ];
  await expect.poll(() => owner.last['permissions.model']).toMatchObject(model);
  await expect.poll(() => ada.last['permissions.model']?.deny).toEqual(['mcp__w__crash']);
});

test('pausing the room ends guests’ replies and refuses new ones, but not the owner’s', async () => {
  const { owner, guest } = await roomWith('--guest-chat');
  const ada = await guest();
  const running = step(ada, 'slow');
  await expect.poll(() => ada.last['chat.text']?.text).toContain('word');
  await owner.ask('room.set', { paused: true });
  expect((await running).ending).toBe('stopped');
  await expect(step(ada, 'hi')).rejects.toThrow('paused the room');
  expect((await step(owner, 'hi')).ending).toBe('done');
  await owner.ask('room.set', { paused: false });
  expect((await step(ada, 'hi')).ending).toBe('done');
});

test('a viewer who is made a guest gets the chat and its rules', async () => {
  const { owner, guest } = await roomWith('--guest-chat');
  const before = await guest();
  await expect.poll(() => before.last['room.you']).toBeDefined();
  const person = before.last['room.you'].person.id;
  await owner.ask('room.setRole', { person, role: 'viewer' });
  await expect.poll(() => before.last['chat.setup'].choices).toEqual([]);
  const ada = await guest(before.token);
  await owner.ask('room.setRole', { person, role: 'guest' });
  await expect.poll(() => [ada.last['chat.setup']?.left, ada.last['permissions.model']]).toEqual([100_000, {}]);
});
