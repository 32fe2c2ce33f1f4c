// A room's audit log on disk. It is only ever added to, since rewriting 50,000 entries would hold up the guests.

import { appendFileSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { GangwayError, messageOf } from '../../shared/errors.ts';
import { asObject } from '../../shared/json/json.ts';
import type { AuditEntry } from '../../shared/wire/room.ts';
import { checkFormat, type Shape } from '../config/stored-format.ts';
import { valueOf } from './server-line.ts';
import { PERSON, SUBJECT } from './stored-room.ts';

const VERSION = 1;
const ENTRY: Shape = {
  n: 'number',
  at: 'time',
  person: PERSON,
  action: 'string',
  'subject?': SUBJECT,
  'arguments?': 'string',
  'allowedBy?': 'string',
  outcome: 'string',
  'detail?': 'string',
  'ms?': 'number',
};

/** Each line is `{version, entries}`. A line that a crash cut short is skipped. */
function readEntries(path: string): AuditEntry[] {
  let text: string;
  try {
    text = readFileSync(path, 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    throw new GangwayError('config', `Cannot read ${path}: ${messageOf(error)}. Mend it or move it away.`);
  }
  return text.split('\n').flatMap((line) => {
    const parsed = valueOf(line);
    if (parsed === undefined) return [];
    checkFormat(path, parsed, VERSION, { entries: [ENTRY] });
    return asObject(parsed).entries as unknown as AuditEntry[];
  });
}

/** Two files in a folder: when the newer is full, it takes the place of the older. */
export class AuditFile {
  readonly #folder: string;
  readonly #older: string;
  readonly #newer: string;
  readonly #entriesInEach: number;
  #inNewer = 0;

  constructor(folder: string, entriesInEach: number) {
    this.#folder = folder;
    this.#older = join(folder, 'older.ndjson');
    this.#newer = join(folder, 'newer.ndjson');
    this.#entriesInEach = entriesInEach;
  }

  read(): AuditEntry[] {
    const newer = readEntries(this.#newer);
    this.#inNewer = newer.length;
    return [...readEntries(this.#older), ...newer];
  }

  append(entries: AuditEntry[]): void {
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      // The line break comes first, so that it also ends a line that was cut short.
      appendFileSync(this.#newer, `\n${JSON.stringify({ version: VERSION, entries })}`, { mode: 0o600 });
      if ((this.#inNewer += entries.length) < this.#entriesInEach) return;
      renameSync(this.#newer, this.#older);
      this.#inNewer = 0;
    } catch (error) {
      throw new GangwayError('storage', `Cannot save ${this.#newer}: ${messageOf(error)}. Export the audit log.`);
    }
  }
}
