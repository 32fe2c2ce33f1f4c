// A server that writes its file many seconds after it starts is as slow as a person. But it keeps time from its start:
// when one restart comes late, so does its next write. Neither a person nor an editor's timer does that.

/** How late the restart comes that tells them apart. */
export const TRIAL_MS = 3000;
const STEADY_ROW = 10;
/** For one more write in a run of a server that is already known to write the file. */
const KNOWN_ROW = 2;
/** A change this soon after a restart may be the old process's, and tells nothing. */
const SETTLING_MS = 1000;

/** Less than half of `TRIAL_MS`, or a late restart could not be told from one on time. */
const isNear = (ms: number, expected: number): boolean =>
  Math.abs(ms - expected) <= Math.min(Math.max(0.15 * expected, 500), 1400);

/** `steady` asks for a late restart, and `trial` is a change while that is awaited. `own` is the server's write. */
export type Timing = 'unknown' | 'steady' | 'trial' | 'own';

const NO_ROW = { length: 0, mean: 0, tried: false };

/** When one file changes, in ms since the latest restart. */
export class LateWrites {
  #row = NO_ROW;
  /** When in each run the server writes it. */
  #known: number[] = [];
  /** The server's latest write in this run, and how long after the one before that came. */
  #last?: { ms: number; gap: number };
  /** When the change came whose restart is being held back. */
  #heldAt?: number;

  judge(ms: number): Timing {
    if (this.#isExpected(ms)) return this.#own(ms);
    if (this.#heldAt !== undefined) {
      // It keeps its pace with no restart, as an editor's timer does.
      if (isNear(ms - this.#heldAt, this.#row.mean)) this.#row = NO_ROW;
      return ms - this.#heldAt < TRIAL_MS ? 'trial' : 'unknown';
    }
    if (ms < SETTLING_MS) {
      if (this.#row.tried) this.#row = NO_ROW;
      return 'unknown';
    }
    // The server has not written it first, so a person may be at work on it.
    if (!this.#last) this.#known = [];
    const row = isNear(ms, this.#row.mean) ? this.#row : NO_ROW;
    if (row.tried || (this.#last && row.length >= KNOWN_ROW)) {
      this.#known.push(row.mean);
      this.#row = NO_ROW;
      return this.#own(ms);
    }
    const length = row.length + 1;
    this.#row = { length, mean: row.mean + (ms - row.mean) / length, tried: false };
    return length >= STEADY_ROW ? 'steady' : 'unknown';
  }

  heldBack(ms: number): void {
    this.#heldAt = ms;
  }

  /** `ms` is how long the run before lasted. Another file's restart may have cut a trial short. */
  restarted(ms: number): void {
    // A timer may fire a moment early by the clock.
    if (this.#heldAt !== undefined) this.#row = { ...this.#row, tried: ms - this.#heldAt > TRIAL_MS - 100 };
    this.#last = this.#heldAt = undefined;
  }

  /** At a known time, or by a timer that has gone on since one. */
  #isExpected(ms: number): boolean {
    const last = this.#last;
    return this.#known.some((known) => isNear(ms, known)) || (last !== undefined && isNear(ms - last.ms, last.gap));
  }

  #own(ms: number): 'own' {
    this.#last = { ms, gap: ms - (this.#last?.ms ?? 0) };
    return 'own';
  }
}
