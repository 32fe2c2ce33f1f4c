import { SvelteSet } from 'svelte/reactivity';

/** The ids of the calls whose apps are running. An app ends with its card. */
export const runningApps = new SvelteSet<string>();
