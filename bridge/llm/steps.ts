// The steps that pages have started. Each outlives its socket, so a reload neither loses it nor pays for it twice.

import { LIMITS } from '../../shared/limits.ts';
import type { StepResult, Streamed } from '../../shared/wire/chat.ts';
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
  readonly #streams = new Map<Streamed, { text: string; told: number }>();
  #follower?: Peer;
  #timer?: NodeJS.Timeout;

  constructor(id: string, take: (options: StepOptions) => Promise<StepResult>) {
    this.#id = id;
    const onText = (text: string, type: Streamed): void => {
      const stream = this.#streams.get(type) ?? { text: '', told: 0 };
      stream.text += text;
      this.#streams.set(type, stream);
      this.#timer ??= setTimeout(() => this.#tell(), GAP_MS);
    };
    this.result = take({ signal: this.#stop.signal, onText }).finally(() => {
      clearTimeout(this.#timer);
      this.running = false;
    });
  }

  follow(peer: Peer): Promise<StepResult> {
    this.#follower = peer;
    for (const stream of this.#streams.values()) stream.told = 0;
    if (this.running) this.#tell();
    return this.result;
  }

  stop(): void {
    this.#stop.abort();
  }

  #tell(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#follower?.signal.aborted) return;
    for (const [type, stream] of this.#streams) {
      const { text, told: at } = stream;
      if (at < text.length) this.#follower?.emit('chat.text', { id: this.#id, type, at, text: text.slice(at) });
      stream.told = text.length;
    }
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
