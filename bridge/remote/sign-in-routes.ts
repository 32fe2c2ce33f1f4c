import { GangwayError } from '../../shared/errors.ts';
import { REDIRECT_PATH } from '../../shared/wire/remote.ts';
import type { Person } from '../../shared/wire/room.ts';
import type { Bridge } from '../http/bridge.ts';
import { whoIs } from '../stdio/scratch.ts';
import type { Account } from './oauth/account.ts';
import { sendLanding } from './oauth/landing.ts';
import type { Remotes } from './remotes.ts';

/** The owner's requests to sign in and out, and the route to which an authorization server sends the browser. */
export function serveSignIn({ registry, control, router, channels }: Bridge, remotes: Remotes): void {
  function accountOf(server: string, { id }: Person): Promise<Account> {
    const launch = registry.resolve(server, whoIs(id));
    if (launch.transport === 'http') return remotes.account(server, launch);
    throw new GangwayError('usage', `${server} is not a remote server, so it has no sign-in.`);
  }

  control.handle('signIn', ['owner'], async ({ server, redirectUri }, { person }) => ({
    url: await (await accountOf(server, person)).begin(redirectUri),
  }));

  control.handle('signOut', ['owner'], async ({ server }, { person }) => {
    const revoked = (await accountOf(server, person)).signOut();
    // Sessions and streams that were opened with the token would go on working.
    channels.restart((key) => key.server === server);
    await revoked;
    return null;
  });

  router.routes.push({
    method: 'GET',
    path: `/${REDIRECT_PATH}`,
    // The browser brings no token here. The single-use `state` of a sign-in that the owner began stands in for one.
    access: 'public',
    async handle({ url, response }) {
      const outcomes = await Promise.all(remotes.accounts().map((account) => account.finish(url.searchParams)));
      sendLanding(response, outcomes.find(Boolean));
    },
  });
}
