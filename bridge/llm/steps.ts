// The steps that pages have started. Each outlives its socket, so a reload neither loses it nor pays for it twice.

import { LIMITS } from '../../shared/limits.ts';
import type { StepResult } from '../../shared/wire/chat.ts';
import type { Peer } from '../http/control.ts';
import type { StepOptions } from './step.ts';

/** A flood of chunks reaches the page about twice a frame at most. */
const GAP_MS = 30;
/** Of one person's steps that have ended. */
const KEPT = 4;

export class Step {
  readonly result: Promise<StepResult>;
  running = true;
  readonly #id: string;
  readonly #stop = new AbortController();
  #text = '';
  #told = 0;
  #follower?: Peer;
  #timer?: NodeJS.Timeout;

  constructor(id: string, take: (options: StepOptions) => Promise<StepResult>) {
    this.#id = id;
    const onText = (text: string): void => {
      this.#text += text;
      this.#timer ??= setTimeout(() => this.#tell(), GAP_MS);
    };
    this.result = take({ signal: this.#stop.signal, onText }).finally(() => {
      clearTimeout(this.#timer);
      this.running = false;
    });
  }

  follow(peer: Peer): Promise<StepResult> {
    this.#follower = peer;
    this.#told = 0;
    if (this.running && this.#text) this.#tell();
    return this.result;
  }

  stop(): void {
    this.#stop.abort();
  }

  #tell(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#follower?.signal.aborted) return;
    this.#follower?.emit('chat.text', { id: this.#id, at: this.#told, text: this.#text.slice(this.#told) });
    this.#told = this.#text.length;
  }
}

export class Steps {
  readonly #byPerson = new Map<string, Map<string, Step>>();

  get(person: string, id: string): Step | undefined {
    return this.#byPerson.get(person)?.get(id);
  }

  running(person: string): Step[] {
    return [...(this.#byPerson.get(person)?.values() ?? [])].filter(({ running }) => running);
  }

  stopAllBut(spared: string): void {
    for (const person of this.#byPerson.keys())
      if (person !== spared) for (const step of this.running(person)) step.stop();
  }

  start(person: string, id: string, take: (options: StepOptions) => Promise<StepResult>): Step {
    const steps = this.#byPerson.get(person) ?? new Map<string, Step>();
    for (const [old] of [...steps].filter(([, { running }]) => !running).slice(0, -KEPT)) steps.delete(old);
    const step = new Step(id, take);
    this.#byPerson.set(person, steps.set(id, step));
    const forget = (): void => void setTimeout(() => steps.delete(id), LIMITS.detachedMs).unref();
    step.result.then(forget, forget);
    return step;
  }
}
