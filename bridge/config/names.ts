import type { ServerConfig } from '../../shared/wire/servers.ts';
import { isSecretName } from './secrets.ts';

/** Programs and subcommands that only run something else. */
const RUNNER =
  /^(?:node|npx|npm|pnpm|pnpx|yarn|bunx?|deno|tsx|ts-node|uvx?|pipx|poetry|py|python[\d.]*|fastmcp|mcp|ruby|php|java|dotnet|go|cargo|docker|podman|cmd|env|(?:ba|z)?sh|run|exec|dlx|tool|\/c)$/i;
/** Options of those programs whose value is the next word. */
const TAKES_VALUE =
  /^(?:-[evpwur]|--(?:eval|env|env-file|volume|mount|name|network|user|workdir|platform|entrypoint|from|with|python|directory|package|import|require|loader))$/;
/** File and folder names that say nothing about a server. */
const GENERIC = /^(?:index|main|__main__|server|cli|app|mcp|stdio|dist|build|out|src|lib|bin|www|api|\.*|\w:)$/i;

function tidy(part: string): string {
  return part
    .replace(/^@/, '')
    .replace(/(?:[@:]|==).*$/, '')
    .replace(/\.(?:[cm]?[jt]s|py|rb|php|jar|dll|exe|cmd|bat|sh|go|git)$/i, '')
    .replace(/^(?:mcp[-_])?(?:server[-_])?(?=.)/i, '')
    .replace(/(?<=.)(?:[-_]mcp)?(?:[-_]server)?$/i, '');
}

function nameOfCommand(words: string[]): string | undefined {
  const program = (word: string): string => word.replace(/^.+[\\/]|\.(?:exe|cmd)$/gi, '');
  const isValue = (previous = ''): boolean =>
    TAKES_VALUE.test(previous) || (/^-[\w-]+$/.test(previous) && isSecretName(previous));
  const target = words.find(
    (word, index) => !RUNNER.test(program(word)) && !/^-|^\w+=[^=]/.test(word) && !isValue(words[index - 1]),
  );
  if (target && /^https?:/.test(target)) return nameOfUrl(target);
  const parts = (target ?? program(words[0] ?? '')).split(/[\\/]/).map(tidy).reverse();
  return parts.find((part) => !GENERIC.test(part) && /^[\p{L}\p{N}_][\p{L}\p{N}_. -]{0,47}$/u.test(part));
}

/** Guests see the name, so it takes one label of the host and nothing of the path. */
function nameOfUrl(url: string): string {
  const host = URL.canParse(url) ? new URL(url).hostname : '';
  if (/^(?:localhost|127\.[\d.]+|\[::1\])$/.test(host)) return 'local';
  const label = /^[\d.]*$|[[$]/.test(host) ? undefined : host.split('.').slice(0, -1).at(-1);
  return label ?? 'remote';
}

/** A short name for a server that was given none. */
export function suggestName({ command = '', args = [], url }: ServerConfig): string {
  return url === undefined ? (nameOfCommand([command, ...args]) ?? 'server') : nameOfUrl(url);
}

export function freeName(name: string, isTaken: (name: string) => boolean, joint = '-'): string {
  let candidate = name;
  for (let count = 2; isTaken(candidate); count++) candidate = `${name}${joint}${count}`;
  return candidate;
}

/** Why a server cannot have this name. A name is a segment of a URL's path, and is printed in terminals. */
export function nameProblem(name: string): string | undefined {
  if (!name.trim()) return 'A server needs a name.';
  if (name === '.' || name === '..') return `A server cannot be named "${name}". Choose another name.`;
  if (name.length > 200) return 'A server’s name can have at most 200 characters. Shorten it.';
  return /[\p{Cc}\p{Cs}]/u.test(name) ? 'A server’s name cannot hold control characters. Remove them.' : undefined;
}
