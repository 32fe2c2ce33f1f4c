import type { FetchLike } from '@modelcontextprotocol/client';
import { GangwayError } from '../../../shared/errors.ts';
import { MIB } from '../../../shared/limits.ts';
import type { Note } from '../../../shared/wire/channel.ts';
import { urlFault, type Zone } from '../addresses.ts';
import type { Endpoint } from '../endpoint.ts';
import { exchangeNote } from '../exchange-note.ts';
import { headersOf, readText, send, type HttpRequest } from '../http.ts';

const TIMEOUT_MS = 30_000;

export function checkUrl(url: URL, endpoint: Endpoint, home: Zone): void {
  const fault = urlFault(url, endpoint.url, home);
  if (fault) throw new GangwayError('refused', `Gangway will not go to ${url.href.slice(0, 200)}: ${fault}.`);
}

/** For URLs that a server supplied. It follows no redirect: the SDK does, within an origin, by calling it again. */
export function guardedFetch(endpoint: Endpoint, home: Zone, note: (note: Note) => void): FetchLike {
  return async (target, init = {}) => {
    const url = new URL(target);
    checkUrl(url, endpoint, home);
    const configured = url.origin === endpoint.url.origin ? endpoint.headers : {};
    const request: HttpRequest = {
      url,
      method: init.method ?? 'GET',
      headers: { ...configured, ...Object.fromEntries(new Headers(init.headers)) },
      body: init.body?.toString(),
      signal: AbortSignal.timeout(TIMEOUT_MS),
      within: home,
    };
    const response = await send(request).catch((error: Error) => {
      throw new GangwayError('unreachable', `${url.host}: ${error.message}`);
    });
    note(exchangeNote(request, response, configured));
    const text = await readText(response, MIB);
    if (text === undefined) throw new GangwayError('refused', `${url.host} sent more than 1 MiB, the limit.`);
    return new Response(text || null, { status: response.statusCode, headers: headersOf(response) });
  };
}
