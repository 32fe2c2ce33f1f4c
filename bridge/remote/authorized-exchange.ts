import type { IncomingMessage } from 'node:http';
import { extractWWWAuthenticateParams } from '@modelcontextprotocol/client';
import { GangwayError } from '../../shared/errors.ts';
import type { Note } from '../../shared/wire/channel.ts';
import { exchangeNote } from './exchange-note.ts';
import { send, type HttpRequest } from './http.ts';
import type { Account } from './oauth/account.ts';

/** One to get a token, and one to widen its scope. */
const MAX_SIGN_INS = 2;

export interface Authorizer {
  account: Account;
  note(note: Note): void;
  /** Resolves once a person has signed in, or throws why none will. Left out where nothing may wait for one. */
  signIn?: () => Promise<void>;
}

/** Sends a request with the account's token, and again when a refusal could be mended by a refresh or a sign-in. */
export async function authorizedExchange(
  original: HttpRequest,
  { account, note, signIn }: Authorizer,
): Promise<IncomingMessage> {
  const configured = account.endpoint.headers;
  let signIns = 0;
  let isRenewed = false;
  for (;;) {
    const { token } = account;
    const headers = { ...(token && { authorization: `Bearer ${token}` }), ...original.headers };
    const request = { ...original, headers };
    const response = await send(request);
    note(exchangeNote(request, response, configured));
    const status = response.statusCode;
    if (status !== 401 && status !== 403) return response;

    const header = { 'www-authenticate': response.headers['www-authenticate'] ?? '' };
    const challenge = extractWWWAuthenticateParams(new Response(null, { headers: header }));
    if (status === 403 && challenge.error !== 'insufficient_scope') return response;
    account.sawAddress(response.socket.remoteAddress);
    response.destroy();
    if ('authorization' in configured) {
      throw new GangwayError(
        'refused',
        `The server refused the credentials in its config (HTTP ${status}). Check them.`,
      );
    }
    if (status === 401 && !isRenewed) {
      isRenewed = true;
      if (await account.renew(token)) continue;
    }
    if (token === account.token || !account.token) {
      if (status === 401 && signIns > 0) {
        throw new GangwayError(
          'refused',
          'The server refused the token that its authorization server had just issued.',
        );
      }
      if (status === 403 && (signIns === MAX_SIGN_INS || !account.lacks(challenge.scope))) {
        throw new GangwayError(
          'scope',
          'The signed-in account does not have the scope for this. Sign in as one that has.',
        );
      }
      if (!signIn) throw new GangwayError('refused', 'The server asks for a sign-in.');
      account.ask(challenge);
      await signIn();
      signIns++;
    }
  }
}
