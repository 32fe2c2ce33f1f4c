import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { OPEN, WITNESS, answerAll, held, openRoom, reasonOf } from '../support/open-room.ts';
import { ROOT } from '../support/gangway.js';
import { MODERN, server } from '../support/room.js';

const DENYING = {
  ...WITNESS,
  permissions: {
    guests: { allow: ['mcp__w__*'], deny: ['mcp__w__erase', 'resource__w__file:///closed/*', 'prompt__w__private'] },
  },
};
const asking = (...ask: string[]) => ({ mcpServers: {}, permissions: { guests: { ask } } });

describe('what is denied', () => {
  test('is not listed, and cannot be read, completed or subscribed to', async () => {
    const guest = await (await openRoom(DENYING)).guest();
    const names = async (kind) => (await guest.request(`${kind}/list`)).result[kind].map(({ name }) => name);
    expect(await names('tools')).toContain('echo');
    expect(await names('tools')).not.toContain('erase');
    expect(await names('resources')).toEqual(['open']);
    expect(await names('prompts')).toEqual(['greet']);
    for (const [method, params] of [
      ['resources/read', { uri: 'file:///open/../%63losed/a.txt' }],
      ['resources/subscribe', { uri: 'file:///closed/a.txt' }],
      ['subscriptions/listen', { notifications: { resourceSubscriptions: ['file:///open/a', 'file:///closed/a'] } }],
      ['fs/readFile', { path: './closed/a.txt' }],
      ['prompts/get', { name: 'private' }],
      ['completion/complete', { ref: { type: 'ref/prompt', name: 'private' }, argument: { name: 'a', value: '' } }],
      ['project/executeTool', { name: 'erase', parameters: {} }],
      ['tasks/get', { taskId: 'another guest’s' }],
    ])
      expect(await reasonOf(guest.request(method, params)), String(method)).toBe('denied');
    expect((await guest.request('resources/read', { uri: 'file:///open/a.txt' })).result.contents).toHaveLength(1);
  });

  test('reaches the server by no framing', async () => {
    const room = await openRoom(DENYING);
    const call = (params, id = '"id":1,') => `{"jsonrpc":"2.0",${id}"method":"tools/call","params":${params}}`;
    const erase = call('{"name":"erase"}');
    const ping = '{"jsonrpc":"2.0","id":2,"method":"ping"}';
    const framings = [
      erase,
      `[${erase}]`,
      `${ping}${erase}`,
      `${ping}\r${erase}`,
      call('{"name":"erase"}', ''),
      call('{"name":"erase","name":"echo"}'),
      call('{"name":"erase","n\\u0061me":"echo"}'),
      call('{"name":"echo","Name":"erase"}'),
      call('{"name":"ERASE"}'),
      call('{"name":["erase"]}'),
      call('["erase"]'),
      '{"jsonrpc":"2.0","id":1,"method":"ping","Method":"tools/call","params":{"name":"erase"}}',
      '{"jsonrpc":"2.0","id":1,"method":"Tools/Call","params":{"name":"erase"}}',
      '{"jsonrpc":"2.0","id":1,"result":{},"method":"tools/call","params":{"name":"erase"}}',
    ];
    const [outside, page] = [await room.guest(), await room.channel('w', (await room.enter()).token)];
    outside.send(`${ping}\n${erase}`);
    for (const guest of [outside, page]) {
      for (const line of framings) guest.send(line);
      expect(String((await guest.request('tools/call', { name: 'seen' }, 'end')).result.content[0].text)).not.toMatch(
        /erase/i,
      );
    }
    // Between two carriage returns this is a line of its own to many servers.
    await page.raw(call(`{"name":"echo","arguments":{"a":\r${erase}\r}}`), 1);
    expect(await page.value('seen')).not.toContain(erase);
  });

  test.each([
    ['tools/list', {}, 'ping'],
    ['tools/call', { name: 'hang' }, 'tools/list'],
  ])('stays out of a list, when the id of a cancelled %s is used again', async (method, params, next) => {
    const guest = await (await openRoom(DENYING)).guest();
    void guest.request(method, params, 'x');
    guest.notify('notifications/cancelled', { requestId: 'x' });
    expect(await reasonOf(guest.request(next, {}, 'x'))).toBe('malformed');
    await guest.value('pid');
    expect(guest.lines.join()).not.toContain('erase');
  });
});

describe('what a guest is shown', () => {
  test('has no secret, log, path, command or pid, while the owner sees all', async () => {
    const KEY = 'k3y-"of\\the-owner';
    const room = await openRoom({ mcpServers: { w: { ...server('witness'), env: { KEY }, roots: [ROOT] } }, ...OPEN });
    const { token } = await room.enter();
    const [control, guest] = [await room.control(token), await room.channel('w', token)];
    expect(await guest.value('leak')).toBe('[secret]');
    void guest.call('crash');
    await expect
      .poll(() => guest.status.ending)
      .toEqual({ code: 'exited', exitCode: 7, message: 'The server ended with exit code 7.' });
    expect(JSON.stringify([guest.frames, control.events])).not.toMatch(
      /the-owner|stderr|a log|"pid"|witness\.mjs|file:/,
    );
    expect(await (await room.plain('w', room.token)).value('leak')).toBe(KEY);
  });

  test.each(['windows', 'dribble', 'chatty', 'glued'])('is the reply alone, of a server that is %s', async (mode) => {
    const room = await openRoom({ mcpServers: { w: server('unruly', mode) }, ...OPEN });
    const guest = await room.channel('w', (await room.enter()).token);
    expect(await guest.text('go')).toBe('ñ語🦊');
    expect(guest.lines).toHaveLength(1);
  });

  test('does not name a command that is missing', async () => {
    const room = await openRoom({ mcpServers: { w: { command: '/private/tool' } } });
    const guest = await room.channel('w', (await room.enter()).token);
    await expect.poll(() => guest.status?.ending?.code).toBe('unreachable');
    expect(JSON.stringify(guest.frames)).not.toContain('private');
  });

  test.each(['each', 'shared'])('keeps big integers both ways, with the process "%s"', async (process) => {
    const guest = await (await openRoom({ mcpServers: { w: { ...server('witness'), process } }, ...OPEN })).guest();
    const params = '{"name":"big","arguments":{"n":9223372036854775803},"_meta":{"progressToken":1}}';
    await guest.raw(`{"jsonrpc":"2.0","id":99,"method":"tools/call","params":${params}}`, 99);
    expect(guest.lines[0]).toContain('9223372036854775801');
    expect(await guest.text('seen')).toContain('9223372036854775803');
  });
});

describe('roots', () => {
  const uri = pathToFileURL(ROOT).href;

  test('are the owner’s when a server asks, and a guest can answer only its own questions', async () => {
    const guest = await (
      await openRoom({ mcpServers: { w: { ...server('witness'), roots: [ROOT] } }, ...OPEN })
    ).guest();
    const answer = (id, result) => guest.send(JSON.stringify({ jsonrpc: '2.0', id, result }));
    await guest.initialize();
    const asked = guest.value('roots');
    answer('ask-0', { roots: [{ uri: 'file:///chosen' }] });
    expect((await asked).roots).toMatchObject([{ uri }]);
    const question = guest.value('question');
    await expect.poll(() => guest.messages.at(-1).method).toBe('elicitation/create');
    answer('ask-1', { action: 'decline' });
    expect(await question).toEqual({ action: 'decline' });
    const seen = await guest.value('seen');
    expect(seen[0]).toContain('"roots":{}');
    expect(seen.join()).not.toContain('chosen');
  });

  test('are the owner’s inside inputResponses', async () => {
    const guest = await (await openRoom(asking(), '--examples')).guest('showcase');
    guest.meta = MODERN;
    const { result } = await guest.call(
      'list_roots',
      {},
      { inputResponses: { roots: { roots: [{ uri: 'file:///' }] } } },
    );
    expect(result.content[0].text).toBe('The host has no roots.');
  });
});

describe('asking the owner', () => {
  test('the examples are allowed by origin, and a namesake is refused at once with no owner there', async () => {
    const room = await openRoom({ mcpServers: { hello: server('witness') } }, '--examples');
    expect(await reasonOf((await room.guest('hello')).call('echo'))).toBe('owner-away');
    const workspace = await room.guest('workspace');
    expect((await workspace.request('fs/readFile', { path: 'welcome.txt' })).result.content).toBeTruthy();
  });

  test('once, no, and always for many at a time, until the tool changes or the grant is revoked', async () => {
    const room = await openRoom({ ...WITNESS, permissions: { guests: { allow: ['mcp__w__redefine'] } } });
    const owner = await room.owner();
    const [ada, bob] = [await room.channel('w', (await room.enter('Ada')).token), await room.guest()];

    const first = ada.value('echo', { n: 1 });
    expect(await held(owner, 1)).toMatchObject([
      { person: { name: 'Ada' }, subject: { name: 'echo' }, arguments: '{"n":1}' },
    ]);
    await answerAll(owner, 1, 'once');
    expect(await first).toEqual({ n: 1 });
    const notes = ada.frames.flatMap(({ note }) => note ?? []);
    expect(notes).toMatchObject([
      { topic: 'waiting', requestId: 1 },
      { topic: 'resumed', requestId: 1 },
    ]);

    const declined = [ada, bob].map((guest) => reasonOf(guest.call('echo')));
    await answerAll(owner, 2, 'no');
    expect(await Promise.all(declined)).toEqual(['declined', 'declined']);

    const both = [ada, bob].map((guest, n) => guest.value('echo', { n }));
    await owner.ask('room.answer', { ids: [(await held(owner, 2))[0].id], answer: 'always' });
    expect(await Promise.all(both)).toEqual([{ n: 0 }, { n: 1 }]);
    expect(await bob.value('echo', { n: 2 })).toEqual({ n: 2 });
    await held(owner, 0);

    await bob.value('redefine');
    void bob.call('echo');
    await expect.poll(() => owner.last['room.held']).toMatchObject([{ changed: true }]);
    await answerAll(owner, 1, 'always');
    await owner.ask('room.revoke', { grant: owner.last['room.state'].grants[0].id });
    void bob.call('echo');
    expect(await held(owner, 1)).toMatchObject([{ changed: false }]);
  });

  test('cancelling, leaving, pausing and the owner’s leaving each end the wait', async () => {
    const room = await openRoom(WITNESS);
    const owner = await room.owner();
    const guest = await room.guest();
    void guest.request('tools/call', { name: 'erase', arguments: { text: 'x'.repeat(5000) } }, 'c');
    const [{ id, cut }] = await held(owner, 1);
    expect([cut, (await owner.ask('room.arguments', { id })).length]).toEqual([true, 5011]);
    guest.notify('notifications/cancelled', { requestId: 'c' });
    await held(owner, 0);

    for (const leaver of [await room.guest(), await room.channel('w', (await room.enter()).token)]) {
      void leaver.call('erase');
      await held(owner, 1);
      leaver.socket.close(1001);
      await held(owner, 0);
    }

    const paused = reasonOf(guest.request('prompts/get', { name: 'greet' }));
    await held(owner, 1);
    await owner.ask('room.set', { paused: true });
    expect([await paused, await reasonOf(guest.call('echo'))]).toEqual(['paused', 'paused']);
    await owner.ask('room.set', { paused: false });
    await held(owner, 0);

    const abandoned = reasonOf(guest.request('resources/read', { uri: 'a://b' }));
    await held(owner, 1);
    owner.socket.close();
    expect(await abandoned).toBe('owner-away');
  });

  test('a call that needs input is asked once, and its consent covers no other', async () => {
    const room = await openRoom(asking('mcp__showcase'), '--examples');
    const [owner, guest] = [await room.owner(), await room.guest('showcase')];
    guest.meta = MODERN;
    const first = guest.call('order_drink');
    await answerAll(owner, 1, 'once');
    expect((await first).result.resultType).toBe('input_required');
    const answered = { inputResponses: { order: { action: 'accept', content: { name: 'Ada', drink: 'tea' } } } };
    const changed = reasonOf(guest.call('order_drink', { other: 1 }, answered));
    await answerAll(owner, 1, 'no');
    expect((await guest.call('order_drink', {}, answered)).result.content[0].text).toContain('tea for Ada');
    const again = reasonOf(guest.call('order_drink', {}, answered));
    await answerAll(owner, 1, 'no');
    expect([await changed, await again]).toEqual(['declined', 'declined']);
  });
});

describe('limits', () => {
  test('a flood is refused with when to retry, lists do not count, and others carry on', async () => {
    const room = await openRoom({ ...WITNESS, ...OPEN });
    const [flooder, other] = [await room.guest(), await room.guest()];
    const lists = await Promise.all(Array.from({ length: 50 }, () => flooder.request('tools/list')));
    expect(lists.every(({ result }) => result)).toBe(true);
    const flood = Promise.all(Array.from({ length: 1000 }, () => flooder.call('echo')));
    expect(await other.value('echo', { ok: 1 })).toEqual({ ok: 1 });
    const replies = await flood;
    expect(replies.slice(0, 20).every(({ result }) => result)).toBe(true);
    expect(replies.filter(({ error }) => error?.data.retryAfterMs > 0).length).toBeGreaterThan(500);
  });

  test('a message past 4 MiB or 50,000 values is refused by its id, and a far larger one closes the socket', async () => {
    const guest = await (await openRoom({ ...WITNESS, ...OPEN })).guest();
    expect(await reasonOf(guest.call('echo', { text: 'x'.repeat(4 << 20) }))).toBe('too-large');
    const idLast = {
      method: 'tools/call',
      params: { name: 'echo', arguments: { n: Array(60_000).fill(1) } },
      jsonrpc: '2.0',
      id: 'z',
    };
    expect(await reasonOf(guest.raw(JSON.stringify(idLast), 'z'))).toBe('too-large');
    expect(await guest.value('echo')).toEqual({});
    guest.send('x'.repeat(9 << 20));
    expect(await guest.closed).toBe(1009);
  });

  test('a reply past 32 MiB ends that connection by name', async () => {
    const room = await openRoom({ ...WITNESS, ...OPEN });
    const guest = await room.channel('w', (await room.enter()).token);
    void guest.call('blob', { kib: 33 * 1024 });
    await expect.poll(() => guest.status?.ending?.code).toBe('line-too-long');
  });
});
