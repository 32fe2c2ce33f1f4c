// Which parts of a config are secrets, for masking and for export.

import { unescape } from 'node:querystring';

/** An option whose value is a credential, such as `--api-key`. */
const SECRET_OPTION = /^--?[\w-]*(?:key|token|secret|password|passwd|pwd|auth|bearer|pat)$/i;
/** `--api-key=…`, Docker's `-e API_KEY=…`, and `Authorization: …` given as one argument. */
const SECRET_ASSIGNMENT =
  /^[\w-]*(?:key|token|secret|password|passwd|pwd|auth|authorization|bearer|pat)(?:=|: ?)(.+)$/i;

/** The credentials, query values and token-like path segments of a URL, as written. */
export function secretsInUrl(text: string): string[] {
  const [, userInfo = '', path = '', query = ''] =
    /^[a-z][\w+.:-]*:\/\/(?:([^/?#]*)@)?[^/?#]*([^?#]*)(.*)$/i.exec(text) ?? [];
  const colon = userInfo.indexOf(':');
  return [
    userInfo.slice(colon + 1),
    ...path.split('/').filter((part) => part.length >= 20 && /\d/.test(part) && /^[\w=%+-]+$/.test(part)),
    ...query.split(/[?&#]/).map((pair) => pair.slice(pair.indexOf('=') + 1)),
  ].filter(Boolean);
}

export function secretsInArgument(arg: string, previous = ''): string[] {
  if (SECRET_OPTION.test(previous) && !arg.startsWith('-')) return [arg];
  const assigned = SECRET_ASSIGNMENT.exec(arg)?.[1];
  return assigned ? [assigned] : secretsInUrl(arg.replace(/^[\w-]+=/, ''));
}

export const AUTH_SCHEME = /^(?:Bearer|Basic|Token) +/i;

/** The value, and the parts of it that are credentials on their own. */
export function partsOfSecret(value: string): string[] {
  const parts = [value, value.trim(), value.replace(AUTH_SCHEME, ''), ...secretsInUrl(value)];
  return parts.flatMap((part) => [part, unescape(part)]);
}
