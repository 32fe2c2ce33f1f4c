// Says why a provider failed, with no key in it.

import { clip } from '../../shared/content/chunks.ts';
import { messageOf } from '../../shared/errors.ts';
import { asObject, asString } from '../../shared/json/json.ts';
import { createMask, MASK } from '../../shared/secrets/mask.ts';
import type { Endpoint } from './endpoints.ts';

export interface Fault {
  error: unknown;
  /** Missing if the provider was never reached. */
  response?: Pick<Response, 'status' | 'headers'>;
}

function rootMessage(error: unknown): string {
  const { cause, message, code } = asObject(error);
  return (cause !== undefined && rootMessage(cause)) || asString(message) || asString(code) || messageOf(error);
}

function summary({ response }: Fault, { key, keyVariable }: Endpoint, forGuest: boolean): string {
  if (!response) return 'The model provider could not be reached.';
  const { status, headers } = response;
  if (status === 401 || status === 403) {
    const advice = forGuest ? 'Tell the host.' : `${key ? 'Check' : 'Set'} ${keyVariable}, and start Gangway again.`;
    return `The model provider refused the key (HTTP ${status}). ${advice}`;
  }
  if (status === 429) {
    const wait = Number(headers.get('retry-after'));
    return `The model provider's rate limit or quota was reached (HTTP 429). Try again ${wait > 0 ? `in ${wait} s` : 'later'}.`;
  }
  if (status === 404) return 'The model provider does not know this model or address (HTTP 404).';
  if (status >= 500) return `The model provider failed (HTTP ${status}). Try again.`;
  return status >= 300
    ? `The model provider refused the request (HTTP ${status}).`
    : 'The reply broke off before its end. Try again.';
}

export function describeFault(fault: Fault, endpoint: Endpoint, forGuest = false): string {
  const { key, url } = endpoint;
  const said = summary(fault, endpoint, forGuest);
  // A provider's answer to a wrong key often quotes a part of it, which no mask would find.
  if (forGuest || fault.response?.status === 401) return said;
  const words = fault.response && fault.response.status >= 300 ? messageOf(fault.error) : rootMessage(fault.error);
  const masked = key ? createMask([key])(words).replaceAll(key, MASK) : words;
  return `${said} (${new URL(url).host}: ${clip(masked, 500)})`;
}
