import { describe, expect, test } from 'vitest';
import { serve, config } from '../support/gangway.js';
import { OPEN, WITNESS, answerAll, held, openRoom, reasonOf } from '../support/open-room.ts';
import { server } from '../support/room.js';

test('“always” for a tool covers no other spelling, server or kind of thing', async () => {
  const room = await openRoom({ mcpServers: { w: server('witness'), v: server('witness') } });
  const [owner, guest, elsewhere] = [await room.owner(), await room.guest(), await room.guest('v')];
  void guest.call('echo');
  await answerAll(owner, 1, 'always');
  const others = [
    guest.call('erase'),
    guest.call('ECHO'),
    guest.call('echo '),
    elsewhere.call('echo'),
    guest.request('project/executeTool', { name: 'echo' }),
    guest.request('prompts/get', { name: 'echo' }),
    guest.request('resources/read', { uri: 'echo' }),
    guest.request('completion/complete', { ref: { type: 'ref/prompt', name: 'echo' } }),
  ];
  await held(owner, others.length);
  expect(await guest.value('echo', { any: 1 })).toEqual({ any: 1 });
  await answerAll(owner, others.length, 'no');
  expect(new Set(await Promise.all(others.map(reasonOf)))).toEqual(new Set(['declined']));
});

test('a guest cannot make the bridge parse a huge control request', async () => {
  const room = await openRoom(WITNESS);
  const control = await room.control((await room.enter()).token);
  await expect(control.ask('room.rename', { name: Array(60_000).fill(0) })).rejects.toMatchObject({
    code: 'too-large',
  });
  expect(await control.ask('room.rename', { name: 'Ada' })).toBeNull();
});

test('a shared process hears of a cancellation that spells the id as text', async () => {
  const room = await openRoom({ mcpServers: { w: { ...server('witness'), process: 'shared' } }, ...OPEN });
  const guest = await room.guest();
  void guest.request('tools/call', { name: 'hang' }, 70);
  guest.notify('notifications/cancelled', { requestId: '70' });
  expect(await guest.text('seen')).toContain('notifications/cancelled');
});

describe('the owner', () => {
  test('has roots in a scratch folder of their own, and a guest is told of none', async () => {
    const room = await openRoom({ mcpServers: { w: { ...server('witness'), roots: ['${guest.dir}'] } } });
    expect((await room.owner()).last.servers[0].roots).toMatchObject([{ name: 'owner' }]);
    expect((await room.control((await room.enter()).token)).last.servers[0].roots).toEqual([]);
  });

  test('is told in the terminal what was assumed about the config', async () => {
    const bridge = await serve([...config(WITNESS.mcpServers), ...config(WITNESS.mcpServers)]);
    await expect.poll(() => bridge.output.stderr).toContain('"w" is taken');
  });
});
