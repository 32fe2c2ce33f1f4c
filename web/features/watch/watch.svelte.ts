import { SvelteMap } from 'svelte/reactivity';
import type { Call } from '../../../shared/calls/call.ts';
import type { WatchState } from '../../../shared/wire/author.ts';

/** A change of files, and what came of it. */
export interface Save {
  server: string;
  files: string[];
  at: number;
  stage: 'restarting' | 'broken' | 'restarted';
}

class Watch {
  states = $state.raw<WatchState[]>([]);
  save = $state.raw<Save>();
  /** For each call that ran by itself, the run before it and the paths that a comparison leaves out. */
  readonly earlier = new SvelteMap<string, { call: Call; ignore: string[] }>();

  of(server: string): WatchState | undefined {
    return this.states.find((state) => state.server === server);
  }
}

export const watch = new Watch();
