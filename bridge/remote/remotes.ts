import { GangwayError } from '../../shared/errors.ts';
import type { SignIn } from '../../shared/wire/remote.ts';
import type { Person } from '../../shared/wire/room.ts';
import type { RemoteLaunch } from '../config/launch.ts';
import type { Bridge } from '../http/bridge.ts';
import type { OpenSource } from '../relay/source.ts';
import type { Caller } from './connect.ts';
import type { Account } from './oauth/account.ts';
import { RemoteSource } from './remote-source.ts';
import { serveSignIn } from './sign-in-routes.ts';

/** The remote servers of one bridge or terminal command. The SDK is loaded when the first of them is used. */
export class Remotes {
  readonly #accounts = new Map<string, { launch: string; account: Account }>();
  #bridge?: Bridge;

  open(name: string, launch: RemoteLaunch, person: Person, maxLineBytes: number): OpenSource {
    const isGuest = person.role !== 'owner';
    const caller: Caller = { isGuest, maxLineBytes, signIn: (...wait) => this.#signIn(name, isGuest, ...wait) };
    return (events) =>
      new RemoteSource(async (reader) => {
        const account = await this.account(name, launch).catch((error: unknown) => {
          throw isGuest ? new Error('This server is not set up correctly. The owner can see why.') : error;
        });
        return (await import('./connect.ts')).connect(launch.type, account, caller, reader);
      }, events);
  }

  /** Tokens that must be masked beside the config's secrets. */
  secrets(): string[] {
    return this.accounts().flatMap(({ secrets }) => secrets);
  }

  /** Adds sign-in to a serving bridge. A terminal command never calls it. */
  serve(bridge: Bridge): void {
    this.#bridge = bridge;
    serveSignIn(bridge, this);
    bridge.control.onOpen(({ person, emit }) => person.role === 'owner' && emit('signIns', this.#signIns()));
  }

  accounts(): Account[] {
    return [...this.#accounts.values()].map(({ account }) => account);
  }

  /** One for each server, until its config changes. */
  async account(name: string, launch: RemoteLaunch): Promise<Account> {
    const { Account } = await import('./oauth/account.ts');
    const known = this.#accounts.get(name);
    if (known?.launch === JSON.stringify(launch)) return known.account;
    const account = new Account(launch);
    this.#accounts.set(name, { launch: JSON.stringify(launch), account });
    const announce = (): void => this.#bridge?.control.emit('signIns', this.#signIns(), ['owner']);
    account.on('change', announce);
    // Guests do not wait for a sign-in, so their handshakes have failed.
    account.on('first-token', () =>
      this.#bridge?.channels.restart((key) => key.server === name && key.person.role === 'guest'),
    );
    announce();
    return account;
  }

  #signIns(): Record<string, SignIn> {
    const all = [...this.#accounts].map(([name, { account }]) => [name, account.signIn] as const);
    return Object.fromEntries(all.filter(([, { granted, asked, attempt }]) => granted ?? asked ?? attempt));
  }

  async #signIn(
    name: string,
    isGuest: boolean,
    ...[account, signal, hold]: Parameters<Caller['signIn']>
  ): Promise<void> {
    const bridge = this.#bridge;
    // `sign-in` fails the request. `refused` also ends a connection that is opening, which gives a script its exit code.
    if (isGuest)
      throw new GangwayError('sign-in', 'This server needs a sign-in, which only the owner can do. Ask them.');
    if (bridge && !bridge.control.ownerCanAnswer) {
      throw new GangwayError('sign-in', `${name} needs a sign-in. Open Gangway’s page to sign in, and connect again.`);
    }
    if (!bridge && !process.stderr.isTTY) {
      const advice = 'Run this command once in an interactive terminal, or give a token in a header.';
      throw new GangwayError('refused', `${name} needs a sign-in. ${advice}`);
    }
    hold(`Waiting for you to sign in to ${name}`);
    if (bridge) return account.nextToken(signal);
    return (await import('./oauth/terminal-sign-in.ts')).signInOnce(account, signal);
  }
}
