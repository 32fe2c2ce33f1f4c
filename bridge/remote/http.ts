// HTTP on Node's own client. The global `fetch` cannot say or restrict which address it dials, and it breaks a
// stream after five quiet minutes, which is nothing for a subscription or a long call.

import { lookup } from 'node:dns';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { LookupFunction } from 'node:net';
import { GangwayError } from '../../shared/errors.ts';
import { VERSION } from '../../shared/version.ts';
import { hostFault, type Zone } from './addresses.ts';

const CONNECT_MS = 15_000;

/** An idle connection is dropped before the 5 s after which common servers drop it, so that no request races that. */
const pool = { keepAlive: true, timeout: 4000 };
const agents = { http: new http.Agent(pool), https: new https.Agent(pool) };

export interface HttpRequest {
  url: URL;
  method: string;
  /** Names in lower case. */
  headers: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
  /** Refuses an address further inward than this zone, at the moment of dialling. */
  within?: Zone;
}

const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'nothing is listening at its address. Start the server, or check the port',
  ENOTFOUND: 'its host name is not known. Check the URL and the network',
  EAI_AGAIN: 'its host name could not be looked up. Check the network',
  ETIMEDOUT: 'it did not accept the connection in time. Check the URL and the network',
  EHOSTUNREACH: 'there is no route to it. Check the network',
  ENETUNREACH: 'there is no route to it. Check the network',
  ECONNRESET: 'it closed the connection without an answer',
  EPROTO: 'it does not speak TLS on that port. Try http in place of https',
};

/** Node's messages name the host, which a guest must not learn. Its codes do not. */
function causeOf({ code = 'no error code' }: NodeJS.ErrnoException): string {
  if (/CERT|SIGNATURE/.test(code)) {
    return `its certificate is not trusted (${code}). For an authority of your own, set NODE_EXTRA_CA_CERTS`;
  }
  return CAUSES[code] ?? `the exchange failed (${code})`;
}

const lookupWithin =
  (zone: Zone): LookupFunction =>
  (host, options, done) =>
    lookup(host, options, (error, found, family) => {
      if (error) return done(error, found, family);
      const addresses = typeof found === 'string' ? [found] : found.map(({ address }) => address);
      const fault = addresses.map((address) => hostFault(address, zone)).find(Boolean);
      done(fault ? new GangwayError('refused', `Gangway will not fetch from ${host}: ${fault}.`) : null, found, family);
    });

/** Resolves at the response's headers. Fails as `unreachable` if nothing was sent, and as `broken` if it may have been. */
export function send({ url, method, headers, body, signal, within }: HttpRequest): Promise<IncomingMessage> {
  const isSecure = url.protocol === 'https:';
  // A pooled connection was dialled without the restriction.
  const dialling = within
    ? { agent: false, lookup: lookupWithin(within) }
    : { agent: agents[isSecure ? 'https' : 'http'] };
  // Firewalls in front of public servers refuse a request that names no program.
  const options = { method, headers: { 'user-agent': `gangway/${VERSION}`, ...headers }, signal, ...dialling };
  return new Promise((resolve, reject) => {
    const request = (isSecure ? https : http).request(url, options, resolve);
    let dialTimer: NodeJS.Timeout | undefined;
    request.once('socket', (socket) => {
      if (request.reusedSocket) return;
      dialTimer = setTimeout(() => request.destroy(Object.assign(new Error(), { code: 'ETIMEDOUT' })), CONNECT_MS);
      socket.once(isSecure ? 'secureConnect' : 'connect', () => {
        clearTimeout(dialTimer);
        dialTimer = undefined;
      });
    });
    request.on('error', (error) => {
      clearTimeout(dialTimer);
      if (signal?.aborted) return reject(signal.reason);
      if (error instanceof GangwayError) return reject(error);
      if (dialTimer) return reject(new GangwayError('unreachable', `Cannot reach the server: ${causeOf(error)}.`));
      reject(new GangwayError('broken', `The server did not answer: ${causeOf(error)}.`));
    });
    request.end(body);
  });
}

/** The whole body, or undefined as soon as it is longer than `limit` bytes. */
export async function readText(response: IncomingMessage, limit: number): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > limit) return undefined;
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

export const headersOf = (response: IncomingMessage): Record<string, string> =>
  Object.fromEntries(Object.entries(response.headers).map(([name, value]) => [name, String(value)]));

export const statusOf = ({ statusCode = 0 }: IncomingMessage): string =>
  `${statusCode} ${http.STATUS_CODES[statusCode] ?? ''}`.trim();

export const isOk = ({ statusCode = 0 }: IncomingMessage): boolean => statusCode >= 200 && statusCode < 300;
