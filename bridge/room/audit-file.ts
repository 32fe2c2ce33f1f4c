// A room's audit log on disk. It is only ever added to, since rewriting 50,000 entries would hold up the guests.

import { appendFileSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { GangwayError, messageOf } from '../../shared/errors.ts';
import { asObject } from '../../shared/json/json.ts';
import type { AuditEntry } from '../../shared/wire/room.ts';
import { valueOf } from './server-line.ts';

const VERSION = 1;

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
    const { version = VERSION, entries = [] } = asObject(valueOf(line));
    if (version === VERSION) return entries as unknown as AuditEntry[];
    throw new GangwayError(
      'config',
      `${path} has format version ${String(version)}, and this Gangway reads version ${VERSION}. Update Gangway, or move the file away.`,
    );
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
