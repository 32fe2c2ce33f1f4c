// Finds the servers in a config of any dialect, or in a fragment of one.

import { readFileSync, statSync } from 'node:fs';
import type { Node } from 'jsonc-parser';
import { GangwayError, messageOf } from '../../shared/errors.ts';
import { LIMITS, MIB } from '../../shared/limits.ts';
import type { Permissions, ServerConfig } from '../../shared/wire/servers.ts';
import { readServer, URL_KEYS, type Dialect } from './dialects.ts';
import { documentOf, memberOf, membersOf, parseDocument, type Document } from './document.ts';
import { Fields } from './fields.ts';
import { nameProblem, suggestName } from './names.ts';

export interface ParsedConfig {
  /** Names may repeat. */
  servers: { name: string; config: ServerConfig }[];
  permissions: Permissions;
  /** What was left out or assumed. */
  notes: string[];
}

type Found = [name: string | undefined, node: Node, dialect: Dialect];

const isEntry = (node: Node): boolean =>
  ['command', ...URL_KEYS].some((key) => {
    const value = memberOf(node, key);
    return value && (value.type !== 'object' || memberOf(value, 'path'));
  });

function entriesIn(node: Node, dialect: Dialect): Found[] {
  if (node.type !== 'array') return membersOf(node).map(([name, entry]) => [name, entry, dialect]);
  return (node.children ?? []).map((entry) => [nameIn(entry), entry, dialect]);
}

function nameIn(entry: Node): string | undefined {
  const name = memberOf(entry, 'name');
  return name?.type === 'string' ? (name.value as string) : undefined;
}

const ROOTS = new Map<string, Dialect>([
  ['mcpServers', 'common'],
  ['servers', 'common'],
  ['mcp.servers', 'common'],
  ['context_servers', 'zed'],
  ['mcp_servers', 'codex'],
]);

/** Undefined if the object has none of the root keys. */
function underRoots(document: Document, root: Node | undefined): Found[] | undefined {
  const groups = membersOf(root).flatMap(([key, node]): Found[][] => {
    const dialect = ROOTS.get(key);
    if (isEntry(node) || node.type === 'null') return [];
    if (dialect && !node.children) document.fail(node, `"${key}" must be an object with one member for each server.`);
    if (dialect) return [entriesIn(node, dialect)];
    if (key !== 'mcp') return [];
    // OpenCode's servers, VS Code's settings, or Gemini CLI's switches, which are no servers.
    const nested = memberOf(node, 'servers');
    const entries = entriesIn(nested && !isEntry(nested) ? nested : node, 'opencode');
    return [entries.filter(([, entry]) => entry.type === 'object')];
  });
  return groups.length > 0 ? groups.flat() : undefined;
}

function findEntries(document: Document): Found[] {
  const { root } = document;
  const rooted = [
    underRoots(document, root),
    // Claude Code keeps each project's private servers in the user's file; a dev container nests VS Code's.
    underRoots(document, memberOf(memberOf(root, 'projects'), process.cwd())),
    underRoots(document, memberOf(memberOf(root, 'customizations'), 'vscode')),
  ].filter((entries) => entries !== undefined);
  if (rooted.length > 0) return rooted.flat();
  if (isEntry(root)) return [[nameIn(root), root, 'common']];
  const bare = entriesIn(root, 'common').filter(([name, node]) => node.type === 'object' && name !== 'permissions');
  if (bare.some(([, node]) => isEntry(node)) || memberOf(root, 'permissions')) return bare;
  return document.fail(
    root,
    'No MCP servers here. Expected "mcpServers" (or "servers", "context_servers", "mcp_servers", "mcp"), or an entry with a "command" or a "url".',
  );
}

function readPermissions(document: Document, notes: string[]): Permissions {
  const node = memberOf(document.root, 'permissions');
  if (!node) return {};
  const fields = new Fields(document, node, '"permissions"');
  const permissions: Permissions = {};
  for (const who of ['guests', 'model'] as const) {
    const rules = fields.object(who);
    if (!rules) continue;
    permissions[who] = { allow: rules.list('allow'), ask: rules.list('ask'), deny: rules.list('deny') };
    // A misspelt "deny" must not pass for no rule.
    for (const key of rules.unread()) rules.fail(key, 'is no kind of rule. Use allow, ask or deny.');
  }
  for (const key of fields.unread()) {
    notes.push(`"permissions": ${JSON.stringify(key)} is ignored. Rules go under "guests" or "model".`);
  }
  return permissions;
}

function dialectOfPath(path = ''): Dialect {
  if (/\.gemini[\\/]/.test(path)) return 'gemini';
  return /mcp_settings\.json$/.test(path) ? 'cline' : 'common';
}

/** `source` names the text in errors, and tells the dialect where the content cannot. */
export function parseConfig(text: string, source?: string): ParsedConfig {
  const document = parseDocument(text, source);
  const parsed: ParsedConfig = { servers: [], permissions: {}, notes: [] };
  for (const [name, node, dialect] of findEntries(document)) {
    const problem = name === undefined ? undefined : nameProblem(name);
    if (problem) document.fail(node, problem);
    const owner = name === undefined ? 'The server' : `Server ${JSON.stringify(name)}`;
    const config = readServer(
      new Fields(document, node, owner),
      dialect === 'common' ? dialectOfPath(source) : dialect,
      (note) => parsed.notes.push(`${owner}${note.startsWith('"') ? ':' : ''} ${note}`),
    );
    if (config) parsed.servers.push({ name: name ?? suggestName(config), config });
  }
  parsed.permissions = readPermissions(document, parsed.notes);
  return parsed;
}

/** Holds a config from the page, a flag or the saved file to the same rules as one from a file. */
export function validateServer(name: string, config: unknown, source?: string): ServerConfig {
  const problem = nameProblem(name);
  if (problem) throw new GangwayError('config', problem);
  const document = documentOf(config, source);
  const fields = new Fields(document, document.root, `Server ${JSON.stringify(name)}`);
  return readServer(fields, 'common', () => undefined) ?? fields.fail(undefined, 'needs a "command" or an HTTP "url".');
}

export const TOO_LARGE = `is larger than ${LIMITS.configBytes / MIB} MiB, the limit for a config`;

const READ_FAULTS: Record<string, string> = {
  ENOENT: 'there is no such file. Check the path',
  EISDIR: 'it is a folder. Name the file in it',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Save it as UTF-8',
};

export function readConfigText(path: string): string {
  try {
    if (statSync(path).size > LIMITS.configBytes) throw new Error(`it ${TOO_LARGE}`);
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    const reason = READ_FAULTS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new GangwayError('config', `Cannot read ${path}: ${reason}.`);
  }
}
