import { GangwayError } from '../../shared/errors.ts';
import { recall, remember } from './storage.ts';

let held: string | undefined;

/** The stored token comes first, so that a tab left open follows a newer link opened in another. */
export const token = (): string | undefined => recall('token') ?? held;

export function setToken(value: string | undefined): void {
  held = value;
  remember('token', value);
}

/** Tells this browser from the same person's others. */
export function clientId(): string {
  const id = recall('client') ?? crypto.getRandomValues(new Uint32Array(2)).join('-');
  remember('client', id);
  return id;
}

/** A request to the bridge over HTTP: a POST if it has a body. Rejects with the bridge's own code and message. */
export async function api<Reply>(path: string, body?: object): Promise<Reply> {
  const headers = { Authorization: `Bearer ${token() ?? ''}` };
  const response = await fetch(path, body ? { method: 'POST', headers, body: JSON.stringify(body) } : { headers });
  const reply: unknown = await response.json();
  if (response.ok) return reply as Reply;
  const { code, message } = reply as { code: string; message: string };
  throw new GangwayError(code, message);
}

/** Takes the secrets of a link out of the address bar, and returns them. */
export function takeLink(): URLSearchParams {
  if (!/^#\w+=/.test(location.hash)) return new URLSearchParams();
  const link = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, '', location.pathname);
  return link;
}

/** Turns the link that opened the page into a token, if it holds a way to one. */
export async function signIn(link: URLSearchParams): Promise<void> {
  const [given, code] = [link.get('token'), link.get('code')];
  // Anything else could not be sent as a subprotocol.
  if (given && /^[\w-]+$/.test(given)) setToken(given);
  else if (code) setToken((await api<{ token: string }>('api/login', { code })).token);
}
