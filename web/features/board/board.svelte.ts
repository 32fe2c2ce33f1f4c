// The instructor's copy of everyone's progress. Importing this asks the bridge to keep it up to date.

import { stuckness } from '../../../shared/lessons/board.ts';
import { NO_PROGRESS, type Progress } from '../../../shared/lessons/progress.ts';
import type { BoardRow } from '../../../shared/wire/lesson.ts';
import { bridge } from '../../state/bridge.svelte.ts';
import { room } from '../../state/room.svelte.ts';

/** Time alone makes someone stuck. */
const TICK_MS = 10_000;

export interface Seat {
  id: string;
  name: string;
  online: boolean;
  progress: Progress;
  calls: number;
  stuck: ReturnType<typeof stuckness>;
}

class Board {
  #rows = $state.raw(new Map<string, BoardRow>());
  #tick = $state(0);
  /** How far the bridge's clock is ahead of this one. */
  #skew = 0;
  #earlier = new Map<string, Seat>();

  readonly now = $derived((void this.#tick, Date.now() + this.#skew));

  /** The guests in the room. A seat that has not changed stays the same object, and so is not drawn again. */
  readonly seats: Seat[] = $derived.by(() => {
    const guests = room.people.filter(({ role, via }) => role === 'guest' && via !== 'socket');
    const seats = guests.map(({ id, name, online }) => {
      const { progress = NO_PROGRESS, calls = 0 } = this.#rows.get(id) ?? {};
      const seat = { id, name, online, progress, calls, stuck: online ? stuckness(progress, this.now) : undefined };
      const old = this.#earlier.get(id);
      return old && Object.entries(seat).every(([key, value]) => old[key as keyof Seat] === value) ? old : seat;
    });
    this.#earlier = new Map(seats.map((seat) => [seat.id, seat]));
    return seats;
  });

  /** The longest wait first. */
  readonly hands = $derived(
    this.seats
      .filter(({ progress }) => progress.hand !== undefined)
      .sort((a, b) => (a.progress.hand ?? 0) - (b.progress.hand ?? 0)),
  );

  constructor() {
    bridge.on('lesson.rows', (rows) => this.#merge(rows));
    // It comes on every new socket, which has to ask anew.
    bridge.on('lesson.offer', () => void this.#watch().catch(() => {}));
    setInterval(() => this.#tick++, TICK_MS);
  }

  async #watch(): Promise<void> {
    const { rows, now } = await bridge.request('lesson.board', {});
    this.#skew = now - Date.now();
    this.#tick++;
    this.#merge(rows);
  }

  #merge(rows: BoardRow[]): void {
    this.#rows = new Map([...this.#rows, ...rows.map((row) => [row.person, row] as const)]);
  }
}

export const board = new Board();

export function minutesSince(at: number): string {
  const minutes = Math.floor((board.now - at) / 60_000);
  return minutes < 1 ? 'under a minute' : `${minutes} min`;
}
