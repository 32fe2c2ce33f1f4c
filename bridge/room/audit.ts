import { messageOf } from '../../shared/errors.ts';
import { ruleName } from '../../shared/permissions/policy.ts';
import type { AuditEntry } from '../../shared/wire/room.ts';
import { AuditFile } from './audit-file.ts';
import { coalesce } from './coalesce.ts';
import { toCsv, type Cell } from './csv.ts';

export type AuditEvent = Omit<AuditEntry, 'n' | 'at'>;

/** About 20 MiB at most. An export says how many older ones were dropped. */
const KEPT_ENTRIES = 50_000;
const KEPT_LENGTH = 200;
const SAVE_EVERY_MS = 1000;

/** A slice would keep the whole of a long text in memory, so this copies. */
const clip = (text: string): string =>
  Buffer.from(text.length > KEPT_LENGTH ? `${text.slice(0, KEPT_LENGTH)}…` : text).toString();

const COLUMNS: Record<string, (entry: AuditEntry) => Cell> = {
  n: ({ n }) => n,
  time: ({ at }) => new Date(at).toISOString(),
  person: ({ person }) => person.id,
  name: ({ person }) => person.name,
  role: ({ person }) => person.role,
  action: ({ action }) => action,
  subject: ({ subject }) => subject && ruleName(subject),
  arguments: (entry) => entry.arguments,
  allowed_by: ({ allowedBy }) => allowedBy,
  outcome: ({ outcome }) => outcome,
  detail: ({ detail }) => detail,
  ms: ({ ms }) => ms,
};

/** Who did what in the room that was last opened. */
export class AuditLog {
  readonly #mask: (text: string) => string;
  readonly #saveSoon = coalesce(SAVE_EVERY_MS, () => this.save());
  #entries: AuditEntry[] = [];
  #file?: AuditFile;
  #unsaved = 0;
  #failing = false;
  count = 0;

  constructor(mask: (text: string) => string) {
    this.#mask = mask;
  }

  /** Goes on with the log that is stored in this folder. */
  open(folder: string): void {
    this.save();
    const file = new AuditFile(folder, KEPT_ENTRIES);
    this.#entries = file.read().slice(-KEPT_ENTRIES);
    this.#file = file;
    this.count = this.#unsaved = 0;
    // Two bridges on one config may each have given out a number.
    for (const entry of this.#entries) entry.n = this.count = Math.max(entry.n, this.count + 1);
  }

  /** If it fails the room carries on, and the next entry leads to another try. */
  save(): void {
    try {
      if (this.#unsaved > 0) this.#file?.append(this.#entries.slice(-this.#unsaved));
      this.#unsaved = 0;
      this.#failing = false;
    } catch (error) {
      if (!this.#failing) console.error(messageOf(error));
      this.#failing = true;
    }
  }

  add({ person, action, subject, arguments: text, allowedBy, outcome, detail, ms }: AuditEvent): void {
    const keep = (value: string): string => clip(this.#mask(value));
    this.#entries.push({
      n: ++this.count,
      at: Date.now(),
      person: { id: person.id, name: person.name, role: person.role },
      action,
      subject: subject && { ...subject, name: keep(subject.name) },
      arguments: text && keep(text),
      allowedBy,
      outcome,
      detail: detail ? keep(detail) : undefined,
      ms,
    });
    if (this.#entries.length > KEPT_ENTRIES * 1.02) this.#entries.splice(0, this.#entries.length - KEPT_ENTRIES);
    this.#unsaved++;
    this.#saveSoon();
  }

  latest(before: number = Infinity, limit: number = 200): AuditEntry[] {
    const end = this.#entries.findLastIndex(({ n }) => n < before) + 1;
    return this.#entries.slice(Math.max(0, end - limit), end).reverse();
  }

  export(format: 'csv' | 'json'): string {
    const entries = this.#entries;
    if (format === 'json') return `${JSON.stringify({ version: 1, dropped: this.count - entries.length, entries })}\n`;
    const rows = entries.map((entry) => Object.values(COLUMNS).map((read) => read(entry)));
    return toCsv(Object.keys(COLUMNS), rows);
  }
}
