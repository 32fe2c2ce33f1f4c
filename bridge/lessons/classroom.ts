// One course, and everyone's progress in it.

import { createHash } from 'node:crypto';
import { join, resolve } from 'node:path';
import type { Call } from '../../shared/calls/call.ts';
import { GangwayError, messageOf } from '../../shared/errors.ts';
import { isQuestion } from '../../shared/lessons/lesson.ts';
import { applyAction, hasPassed, NO_PROGRESS, type Action, type Progress } from '../../shared/lessons/progress.ts';
import { REPORT_LIMITS, type BoardRow, type Standing } from '../../shared/wire/lesson.ts';
import type { Person } from '../../shared/wire/room.ts';
import { OWNER } from '../access/credentials.ts';
import { Rate } from '../access/rate.ts';
import { BUNDLED_COURSE } from '../cli/sources.ts';
import { say } from '../cli/terminal-host.ts';
import { stateDir } from '../config/state-file.ts';
import type { Peer } from '../http/control.ts';
import { coalesce } from '../room/coalesce.ts';
import { progressCsv, type Learner } from './export.ts';
import { Ledger } from './ledger.ts';
import { LiveCourse } from './live-course.ts';
import { readActions, readSharedCall } from './reports.ts';

const BOARD_EVERY_MS = 40;
const keyOf = (person: string): string => `learner ${person}`;

/** What is known of someone only while the bridge runs. */
interface Desk {
  rate: Rate;
  calls: Call[];
  shared: number;
}

export class Classroom {
  readonly live: LiveCourse;
  readonly #ledger: Ledger;
  readonly #desks = new Map<string, Desk>();
  readonly #boards = new Set<Peer>();
  readonly #changed = new Set<string>();
  #storageFault?: string;

  private constructor(path: string, ledger: Ledger) {
    this.#ledger = ledger;
    this.live = new LiveCourse(path, ledger);
  }

  /** Progress belongs to the config, as the room does, and to the course, wherever the package is installed. */
  static async open(path: string, configKey: string): Promise<Classroom> {
    const course = path === BUNDLED_COURSE ? 'course' : createHash('sha256').update(resolve(path)).digest('hex');
    const file = join(stateDir(), 'progress', `${configKey}-${course.slice(0, 16)}.ndjson`);
    return new Classroom(path, await Ledger.open(file));
  }

  async report(person: Person, actions: unknown): Promise<Standing> {
    this.#deskOf(person);
    return this.#apply(person, readActions(actions));
  }

  lowerHand(id: string): Promise<Standing> {
    const learner = this.#learner(id);
    if (!learner) throw new GangwayError('not-found', 'That person has not started the lesson.');
    return this.#apply(learner, [{ type: 'hand', up: false }]);
  }

  share(person: Person, call: unknown): void {
    const desk = this.#deskOf(person);
    const shared = readSharedCall(call, person.id);
    desk.calls = [shared, ...desk.calls.filter(({ id }) => id !== shared.id)].slice(0, REPORT_LIMITS.calls);
    desk.shared++;
    this.#touch(person.id);
  }

  callsOf(person: string): Call[] {
    return this.#desks.get(person)?.calls ?? [];
  }

  /** The rows as they are. The peer is told of each change from here on. */
  watch(peer: Peer): BoardRow[] {
    if (!this.#boards.has(peer)) peer.signal.addEventListener('abort', () => this.#boards.delete(peer));
    if (!peer.signal.aborted) this.#boards.add(peer);
    return this.#guests().map(({ id }) => this.#row(id));
  }

  export(people?: { id: string; name: string }[]): string {
    const learners = people?.map(({ id, name }) => ({ id, name, progress: this.#progressOf(id) }));
    return progressCsv(this.live.course, learners ?? this.#guests());
  }

  #learner(id: string): Learner | undefined {
    return this.#ledger.values.get(keyOf(id)) as Learner | undefined;
  }

  #guests(): Learner[] {
    const learners = [...this.#ledger.values].filter(([key]) => key.startsWith(keyOf('')) && key !== keyOf(OWNER.id));
    return learners.map(([, learner]) => learner as Learner);
  }

  #progressOf(id: string): Progress {
    return this.#learner(id)?.progress ?? NO_PROGRESS;
  }

  #row(person: string): BoardRow {
    return { person, progress: this.#progressOf(person), calls: this.#desks.get(person)?.shared ?? 0 };
  }

  /** Throws if they send faster than any page would. */
  #deskOf({ id }: Person): Desk {
    const desk = this.#desks.get(id) ?? { rate: new Rate(40, 100), calls: [], shared: 0 };
    this.#desks.set(id, desk);
    if (desk.rate.take() > 0) throw new GangwayError('slow-down', 'Too many reports at once. Try again in a moment.');
    return desk;
  }

  async #apply({ id, name }: Pick<Person, 'id' | 'name'>, actions: Action[]): Promise<Standing> {
    const { steps } = this.live;
    const now = Date.now();
    const progress = actions.reduce((sum, action) => applyAction(sum, action, steps, now), this.#progressOf(id));
    if (actions.length) {
      this.#ledger.set(keyOf(id), { id, name, progress });
      this.#touch(id);
    }
    await this.#flush();

    const explanations: Standing['explanations'] = {};
    for (const step of steps.values()) {
      for (const task of step.blocks.filter(isQuestion)) {
        if (task.key?.explanation && hasPassed(progress, step, task))
          (explanations[step.id] ??= {})[task.id] = task.key.explanation;
      }
    }
    return { progress, explanations };
  }

  /** The reason names a path, so it goes to the terminal and not to a guest. */
  async #flush(): Promise<void> {
    try {
      await this.#ledger.flush();
      this.#storageFault = undefined;
    } catch (error) {
      if (this.#storageFault !== messageOf(error)) say((this.#storageFault = messageOf(error)));
      throw new GangwayError('storage', 'The bridge cannot save progress. Its terminal says why.');
    }
  }

  #touch(person: string): void {
    if (!this.#boards.size) return;
    this.#changed.add(person);
    this.#tellBoards();
  }

  readonly #tellBoards = coalesce(BOARD_EVERY_MS, () => {
    const rows = [...this.#changed].map((person) => this.#row(person));
    this.#changed.clear();
    for (const peer of this.#boards) peer.emit('lesson.rows', rows);
  });
}
