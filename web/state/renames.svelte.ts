// Leads from a server's former name, which its calls in the history keep, to its present one.

import { bridge } from './bridge.svelte.ts';
import { hosted } from './host.svelte.ts';
import { recall, remember } from './storage.ts';

type Rename = [from: string, to: string];

const key = (): string => `renames:${bridge.session?.scope}`;

class Renames {
  #all = $derived(JSON.parse(recall(key()) ?? '[]') as Rename[]);
  readonly former = $derived(this.#all.map(([from]) => from));

  /** The name that a server has now. One that is in use stands for itself. Reactive. */
  present(server: string): string {
    const names = [server];
    for (const name of names) {
      if (hosted.summary(name)) return name;
      names.push(...this.#all.filter(([from, to]) => from === name && !names.includes(to)).map(([, to]) => to));
    }
    return server;
  }

  /** A name that is not `lasting` goes back to the old one when Gangway starts again. */
  add(from: string, to: string, lasting: boolean): void {
    const back: Rename[] = lasting ? [] : [[to, from]];
    this.#write([[from, to], ...back, ...this.#all.filter((old) => old[0] !== from || old[1] !== to)]);
  }

  /** So that no call of a removed server goes to another that had, or gets, its name. */
  forget(server: string): void {
    this.#write(this.#all.filter((rename) => !rename.includes(server)));
  }

  #write(all: Rename[]): void {
    this.#all = all;
    remember(key(), all.length ? JSON.stringify(all) : undefined);
  }
}

export const renames = new Renames();
