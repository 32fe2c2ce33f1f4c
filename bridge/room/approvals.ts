import { GangwayError } from '../../shared/errors.ts';
import { KIB, LIMITS } from '../../shared/limits.ts';
import { subjectKey, type Grants } from '../../shared/permissions/grants.ts';
import type { HeldRequest, Person, Subject } from '../../shared/wire/room.ts';
import { Refusal } from './refusal.ts';

export interface Question {
  person: Person;
  method: string;
  subject: Subject;
  /** JSON text. */
  arguments: string;
  /** Of the tool's definition. With none, no grant can be given or used. */
  print: string | undefined;
}

export type Answer = 'grant' | 'owner' | Refusal;

interface Held extends Question {
  changed: boolean;
  expiresAt: number;
  settle(answer: Answer): void;
}

const PREVIEW_LENGTH = KIB;
const HELD_FOR_EACH = 20;
const HELD_IN_ALL = 2 * LIMITS.guests;
const OWNER_AWAY = new Refusal(
  'owner-away',
  'This needs the owner’s consent, and the owner has no page open. Ask them to open it, or to allow this in the config.',
);

/** The requests that wait for the owner. */
export class Approvals {
  readonly #held = new Map<string, Held>();
  readonly #grants: Grants;
  readonly #ownerPresent: () => boolean;
  readonly #changed: () => void;
  readonly #heldMs: number;
  #count = 0;

  constructor(grants: Grants, ownerPresent: () => boolean, changed: () => void, heldMs: number = LIMITS.heldMs) {
    this.#grants = grants;
    this.#ownerPresent = ownerPresent;
    this.#changed = changed;
    this.#heldMs = heldMs;
  }

  /** A promise only if the owner must be waited for. Aborting withdraws the question. */
  ask(question: Question, signal: AbortSignal): Answer | Promise<Answer> {
    const grant = question.print === undefined ? 'none' : this.#grants.check(question.subject, question.print);
    if (grant === 'granted') return 'grant';
    if (!this.#ownerPresent()) return OWNER_AWAY;
    if ([...this.#held.values()].filter(({ person }) => person.id === question.person.id).length >= HELD_FOR_EACH) {
      return new Refusal(
        'too-fast',
        `${HELD_FOR_EACH} of your requests already wait for the owner. Wait for an answer, or cancel some.`,
      );
    }
    if (this.#held.size >= HELD_IN_ALL)
      return new Refusal('too-fast', 'Too many requests wait for the owner. Try again soon.');
    const id = String(++this.#count);
    return new Promise((resolve) => {
      const late = `The owner did not answer within ${this.#heldMs / 1000} seconds. Try again when they are ready.`;
      const timer = setTimeout(() => settle(new Refusal('unanswered', late)), this.#heldMs);
      const settle = (answer: Answer): void => {
        if (!this.#held.delete(id)) return;
        clearTimeout(timer);
        this.#changed();
        resolve(answer);
      };
      signal.addEventListener('abort', () => settle(new Refusal('unanswered', 'The request was withdrawn.')));
      this.#held.set(id, { ...question, changed: grant === 'lapsed', expiresAt: Date.now() + this.#heldMs, settle });
      this.#changed();
    });
  }

  list(): HeldRequest[] {
    return [...this.#held].map(([id, { person, method, subject, arguments: text, changed, expiresAt }]) => {
      const cut = text.length > PREVIEW_LENGTH;
      return { id, person, method, subject, arguments: text.slice(0, PREVIEW_LENGTH), cut, changed, expiresAt };
    });
  }

  argumentsOf(id: string): string {
    const held = this.#held.get(id);
    if (!held) throw new GangwayError('not-found', 'That request no longer waits for an answer.');
    return held.arguments;
  }

  answer(ids: string[], answer: 'once' | 'always' | 'no'): void {
    for (const id of ids) {
      const held = this.#held.get(id);
      held?.settle(answer === 'no' ? new Refusal('declined', 'The owner said no to this request.') : 'owner');
      if (answer !== 'always' || held?.print === undefined) continue;
      this.#grants.give(held.subject, held.print);
      for (const other of this.#held.values()) {
        if (subjectKey(other.subject) === subjectKey(held.subject) && other.print === held.print) other.settle('grant');
      }
    }
  }

  /** Refuses all that waits, or all of one person's. */
  refuse(refusal: Refusal, personId?: string): void {
    for (const held of this.#held.values()) if (!personId || held.person.id === personId) held.settle(refusal);
  }

  ownerLeft(): void {
    this.refuse(OWNER_AWAY);
  }
}
