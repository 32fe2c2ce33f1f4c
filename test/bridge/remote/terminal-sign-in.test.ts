import { expect, test } from 'vitest';
import { signInFromTerminal } from '../../../bridge/remote/oauth/terminal-sign-in.ts';
import { protectedServer } from '../../fixtures/oauth-server.ts';
import { accountFor } from './support.ts';

async function challenged() {
  const server = await protectedServer();
  const account = accountFor(server.url);
  account.ask({ resourceMetadataUrl: new URL('/about', server.url) });
  return { server, account };
}

test('the browser comes back to a port of the terminal’s own', async () => {
  const { account } = await challenged();
  let landing;
  await signInFromTerminal(
    account,
    new AbortController().signal,
    (url) => (landing = fetch(url).then((page) => page.text())),
  );
  expect(await landing).toContain('Signed in');
  expect(account.token).toMatch(/^access-token/);
});

test('a failure names its step', async () => {
  const { server, account } = await challenged();
  server.knobs.redirect = { code: 'forged' };
  await expect(signInFromTerminal(account, new AbortController().signal, (url) => void fetch(url))).rejects.toThrow(
    /failed at the step “Exchange the code for a token”/,
  );
});
