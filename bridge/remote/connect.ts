import type { IncomingMessage } from 'node:http';
import type { Note } from '../../shared/wire/channel.ts';
import type { RemoteLaunch } from '../config/launch.ts';
import { authorizedExchange } from './authorized-exchange.ts';
import type { HttpRequest } from './http.ts';
import type { Outgoing } from './message.ts';
import type { Account } from './oauth/account.ts';
import type { Conversation, Reader } from './remote-source.ts';
import { Session } from './session.ts';

/** A client takes 3 s of silence for an old stdio server. Over HTTP it more likely means a cold start. */
const SLOW_PROBE_MS = 1500;
const PROBE_PATIENCE_MS = 15_000;

/** Whom a connection is for. */
export interface Caller {
  /** A guest is told no URL or header. */
  isGuest: boolean;
  maxLineBytes: number;
  /** Resolves once the account has a new token, or throws why nobody will sign in. `hold` says that it takes a while. */
  signIn(account: Account, signal: AbortSignal, hold: (text: string) => void): Promise<void>;
}

export function connect(type: RemoteLaunch['type'], account: Account, caller: Caller, reader: Reader): Conversation {
  const note = (exchange: Note): void => void (caller.isGuest || reader.note(exchange));

  async function exchange(request: HttpRequest, message?: Outgoing): Promise<IncomingMessage> {
    if (message?.id === undefined) return authorizedExchange(request, { account, note });
    const requestId = JSON.parse(message.id) as string | number;
    let isHeld = false;
    let timer: NodeJS.Timeout | undefined;
    const hold = (text: string): void => {
      clearTimeout(timer);
      isHeld = true;
      reader.note({ topic: 'waiting', text, requestId });
    };
    const release = (): void => {
      clearTimeout(timer);
      if (isHeld) reader.note({ topic: 'resumed', text: 'No longer waiting', requestId });
      isHeld = false;
    };
    const watchProbe = (): void => {
      if (message.method !== 'server/discover') return;
      timer = setTimeout(() => {
        hold('Waiting for the server to answer');
        timer = setTimeout(release, PROBE_PATIENCE_MS);
      }, SLOW_PROBE_MS);
    };
    const signIn = async (): Promise<void> => {
      await caller.signIn(account, session.signalOf(message), hold);
      release();
      watchProbe();
    };
    watchProbe();
    return authorizedExchange(request, { account, signIn, note: (sent) => note({ ...sent, requestId }) }).finally(
      release,
    );
  }

  const session = new Session({
    ...reader,
    type,
    endpoint: account.endpoint,
    lineBytes: caller.maxLineBytes,
    mayQuote: !caller.isGuest,
    exchange,
    note,
  });
  account.on('note', note);
  return {
    write: (text) => session.write(text),
    close: (graceMs) => {
      account.off('note', note);
      return session.close(graceMs);
    },
  };
}
