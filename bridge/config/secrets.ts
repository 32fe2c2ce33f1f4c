// Which parts of a config are secrets, for masking and for export.

import { unescape } from 'node:querystring';

/** Whether a variable, header or option of this name holds a credential. */
export const isSecretName = (name: string): boolean =>
  /(?:key|token|secret|passw(?:or)?d|credentials?|authorization|cookie|(?:^|[-_])(?:auth|bearer|pat|pass|pwd))$/i.test(
    name,
  );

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

/** The value in `--api-key X`, `--api-key=X`, Docker's `-e API_KEY=X` or `Authorization: X`, else what a URL holds. */
export function secretsInArgument(arg: string, previous = ''): string[] {
  if (/^-[\w-]+$/.test(previous) && isSecretName(previous) && !arg.startsWith('-')) return [arg];
  const [, name = '', value = arg] = /^(?:--(?:env|header)=)?([\w-]+)(?:=|:(?!\/\/) ?)(.+)$/.exec(arg) ?? [];
  return isSecretName(name) ? [value] : secretsInUrl(value);
}

export const AUTH_SCHEME = /^(?:Bearer|Basic|Token) +/i;

/** The value, and the parts of it that are credentials on their own. */
export function partsOfSecret(value: string): string[] {
  const parts = [value, value.trim(), value.replace(AUTH_SCHEME, ''), ...secretsInUrl(value)];
  return parts.flatMap((part) => [part, unescape(part)]);
}
