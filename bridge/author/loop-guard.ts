// No system tells who wrote a file. So after many restarts in a row one is withheld: what a server writes as it starts
// then stops changing, and what an editor saves goes on.

import { LateWrites, TRIAL_MS } from './late-writes.ts';

/** Changes that are less far apart are in a row. */
export const ROW_GAP_MS = TRIAL_MS;
const SUSPECT_ROW = 10;
/** A server may also write by a timer, as an editor does. These tell the two apart. */
const RUSHED_MS = 500;
const ENDLESS_ROW = 120;
const NEVER_TYPED = /\.(log|jsonl|ndjson|pid|db|sqlite3?)(-\w+)?$/;

/** `hold` is a restart that is still due. `ignore` is a file that the server writes. */
export type Verdict = 'restart' | 'hold' | 'ignore';

interface Row {
  at: number;
  length: number;
  /** How many of its last changes came quicker than autosave. */
  rushed: number;
  /** Its last change has had no restart. */
  withheld: boolean;
  /** It has changed with no restart before it. */
  unprompted: boolean;
  /** It stood still when its restart was withheld. */
  suspect: boolean;
}

const NO_ROW: Row = { at: -Infinity, length: 0, rushed: 0, withheld: false, unprompted: false, suspect: false };

/** Tells the files that a server writes from those that its author saves. Times are in ms. */
export class LoopGuard {
  readonly #rows = new Map<string, Row>();
  readonly #late = new Map<string, LateWrites>();
  /** Changed too slowly for a row, and their restart is held back. */
  readonly #onTrial = new Set<string>();
  #restartedAt?: number;

  judge(file: string, at: number): Verdict {
    const late = this.#late.get(file) ?? new LateWrites();
    this.#late.set(file, late);
    const ms = at - (this.#restartedAt ?? at);
    const timing = late.judge(ms);
    if (timing === 'own') return 'ignore';
    if (timing === 'trial') return 'hold';
    const verdict = this.#judgeRow(file, at);
    if (timing === 'unknown' || this.#rows.get(file)?.length !== 1) return verdict;
    late.heldBack(ms);
    this.#onTrial.add(file);
    return 'hold';
  }

  #judgeRow(file: string, at: number): Verdict {
    const known = this.#rows.get(file) ?? NO_ROW;
    const gap = at - known.at;
    const last = gap < ROW_GAP_MS ? known : { ...NO_ROW, suspect: known.suspect };
    const length = last.length + 1;
    const rushed = gap < RUSHED_MS ? last.rushed + 1 : 0;
    const unprompted = last.unprompted || (last.withheld && !rushed);
    const mechanical = rushed >= SUSPECT_ROW || length > ENDLESS_ROW || NEVER_TYPED.test(file);
    const typed = unprompted && !mechanical;
    const suspect = last.suspect && !typed;
    const withheld = !typed && length > (suspect ? 1 : SUSPECT_ROW);
    this.#rows.set(file, { at, length, rushed, withheld, unprompted, suspect });
    return !withheld ? 'restart' : suspect || mechanical ? 'ignore' : 'hold';
  }

  /** To be asked once the files are quiet. Their last change may have been a save, so each is owed one restart. */
  release(): string[] {
    const owed = [...this.#rows].filter(([, { withheld, suspect }]) => withheld && !suspect);
    for (const [, row] of owed) row.suspect = true;
    return [...this.#onTrial, ...owed.map(([file]) => file)];
  }

  restarted(at: number): void {
    this.#onTrial.clear();
    for (const late of this.#late.values()) late.restarted(at - (this.#restartedAt ?? at));
    this.#restartedAt = at;
    for (const row of this.#rows.values()) {
      row.withheld = false;
      if (row.suspect) row.at = at;
    }
  }
}
