// Leads from the name that a server had at some time, which its calls in the history keep, to its present one.

import { now } from '../../shared/clock.ts';
import { bridge } from './bridge.svelte.ts';
import { token } from './credentials.ts';
import { recall, remember } from './storage.ts';

interface Rename {
  from: string;
  /** Left out when the server was removed. */
  to?: string;
  /** By the clock of the calls, which may fall behind the date while the machine sleeps. */
  at: number;
  /** For a name that lasts for one run of Gangway: that run, and the name which the server has in the next. */
  until?: { run: string; original: string };
}

const key = (): string => `renames:${bridge.session?.scope}`;

/** The owner's token is new on each start, so its first letters tell one run from another. */
const thisRun = (): string => token()?.slice(0, 8) ?? '';

class Renames {
  /** Oldest first. */
  #all = $derived(JSON.parse(recall(key()) ?? '[]') as Rename[]);
  readonly former = $derived(this.#all.map(({ from }) => from));

  /** The present name of the server that was called so at that time. One that was removed keeps that name. Reactive. */
  present({ server, startedAt = Infinity }: { server: string; startedAt?: number }): string {
    let name = server;
    for (const { from, to, at } of this.#all) {
      if (from !== name || at < startedAt) continue;
      if (to === undefined) return server;
      name = to;
    }
    return name;
  }

  /** A name that is not `lasting` goes back to the old one when Gangway starts again. */
  add(from: string, to: string, lasting: boolean): void {
    const original = this.#all.findLast((earlier) => earlier.to === from)?.until?.original ?? from;
    this.#write([...this.#all, { from, to, at: now(), until: lasting ? undefined : { run: thisRun(), original } }]);
  }

  /** So that a call under a former name of a removed server does not go to the next that gets its last name. */
  remove(server: string): void {
    if (this.#all.length) this.#write([...this.#all, { from: server, at: now() }]);
  }

  /**
   * The renames that undo those of an earlier run, in order. Each is given once. A server whose original name is not
   * among `names` has since been renamed in its file too.
   */
  takeLapsed(names: string[]): [from: string, to: string][] {
    const lapsed = this.#all.filter(({ until }) => until && until.run !== thisRun());
    if (lapsed.length) this.#write(this.#all.map((one) => (lapsed.includes(one) ? { ...one, until: undefined } : one)));
    return lapsed
      .reverse()
      .flatMap(({ from, to, until }) => (to && until && names.includes(until.original) ? [[to, from]] : []));
  }

  #write(all: Rename[]): void {
    this.#all = all;
    remember(key(), JSON.stringify(all));
  }
}

export const renames = new Renames();
