import type { IncomingMessage } from 'node:http';
import type { Note } from '../../shared/wire/channel.ts';
import { headersOf, statusOf, type HttpRequest } from './http.ts';

const MASK = '••••••';
const CREDENTIAL = /authorization|cookie|token|secret|api-?key/;

/** Describes an exchange for the traffic drawer. The values of `configured` headers and of the query are masked. */
export function exchangeNote(
  { url, method, headers }: HttpRequest,
  response: IncomingMessage,
  configured: Record<string, string>,
): Note {
  const masked = (all: Record<string, string>): Record<string, string> =>
    Object.fromEntries(
      Object.entries(all).map(([name, value]) => [
        name,
        CREDENTIAL.test(name) || Object.hasOwn(configured, name) ? MASK : value,
      ]),
    );
  const address = url.origin + url.pathname + url.search.replace(/=[^&]*/g, `=${MASK}`);
  return {
    topic: 'http',
    text: `${method} ${address} → ${statusOf(response)}`,
    detail: {
      method,
      url: address,
      status: response.statusCode,
      requestHeaders: masked(headers),
      responseHeaders: masked(headersOf(response)),
    },
  };
}
