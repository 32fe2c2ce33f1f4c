import { expect, test } from 'vitest';
import { startExample } from '../examples/clients.ts';
import { json, legacy, listen, reply } from '../fixtures/http-server.ts';
import { OPEN, answerAll, openRoom } from '../support/open-room.ts';
import { MODERN } from '../support/room.js';

test.each(['each', 'shared'])('a guest uses a remote server (%s), and never learns where it is', async (process) => {
  const showcase = startExample('showcase', ['--http']);
  const [url] = /http:\S+/.exec(await showcase.nextLine()) ?? [''];
  const headers = { Authorization: 'Bearer token-of-the-owner' };
  const permissions = { guests: { ...OPEN.permissions.guests, ask: ['mcp__r__count_slowly'] } };
  const room = await openRoom({ mcpServers: { r: { url, headers, process } }, permissions });
  const { token } = await room.enter();
  const [owner, control, guest] = [await room.owner(), await room.control(token), await room.channel('r', token)];
  guest.meta = MODERN;
  await guest.request('server/discover');
  const counted = guest.text('count_slowly', { to: 1, pauseMs: 0 });
  await answerAll(owner, 1, 'always');
  expect(await counted).toBe('Counted to 1.');
  await expect.poll(() => owner.last['room.state'].grants).toHaveLength(1);

  showcase.child.kill();
  await showcase.ended;
  void guest.call('list_roots');
  await expect.poll(() => guest.messages.at(-1).error ?? guest.status.ending).toBeDefined();
  const told = JSON.stringify([guest.frames, control.events]);
  for (const hidden of ['127.0.0.1', 'token-of-the-owner', '"topic":"http"']) expect(told).not.toContain(hidden);
});

test('a password in the URL is masked in the form in which the server got it', async () => {
  const { url } = await listen(
    ({ message, headers }, response) =>
      message?.method === 'tools/call' && json(response, reply(message.id, { got: headers.authorization })),
    legacy(),
  );
  const room = await openRoom({ mcpServers: { r: { url: url.replace('//', '//owner:password@') } }, ...OPEN });
  const guest = await room.guest('r');
  await guest.initialize();
  expect((await guest.call('hello')).result).toEqual({ got: 'Basic [secret]' });
});
