import { ruleName } from '../../shared/permissions/policy.ts';
import type { AuditEntry } from '../../shared/wire/room.ts';

export type AuditEvent = Omit<AuditEntry, 'n' | 'at'>;

/** About 20 MiB at most. An export says how many older ones were dropped. */
const KEPT_ENTRIES = 50_000;
const KEPT_LENGTH = 200;

/** A slice would keep the whole of a long text in memory, so this copies. */
const clip = (text: string): string =>
  Buffer.from(text.length > KEPT_LENGTH ? `${text.slice(0, KEPT_LENGTH)}…` : text).toString();

/** A spreadsheet would run a cell that starts as a formula does. */
function cell(value: string | number = ''): string {
  if (typeof value === 'number') return String(value);
  return `"${(/^(?:\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(value) ? `'${value}` : value).replaceAll('"', '""')}"`;
}

const COLUMNS: Record<string, (entry: AuditEntry) => string | number | undefined> = {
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

/** Who did what, since the bridge started. */
export class AuditLog {
  readonly #entries: AuditEntry[] = [];
  readonly #mask: (text: string) => string;
  count = 0;

  constructor(mask: (text: string) => string) {
    this.#mask = mask;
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
      detail: detail && keep(detail),
      ms,
    });
    if (this.#entries.length > KEPT_ENTRIES * 1.02) this.#entries.splice(0, this.#entries.length - KEPT_ENTRIES);
  }

  latest(before: number = Infinity, limit: number = 200): AuditEntry[] {
    const end = this.#entries.findLastIndex(({ n }) => n < before) + 1;
    return this.#entries.slice(Math.max(0, end - limit), end).reverse();
  }

  export(format: 'csv' | 'json'): string {
    const entries = this.#entries;
    if (format === 'json') return `${JSON.stringify({ version: 1, dropped: this.count - entries.length, entries })}\n`;
    const rows = entries.map((entry) => Object.values(COLUMNS).map((read) => cell(read(entry))));
    // Without the byte order mark, Excel misreads names that are not ASCII.
    return `\ufeff${[Object.keys(COLUMNS), ...rows].map((row) => `${row.join(',')}\r\n`).join('')}`;
  }
}
