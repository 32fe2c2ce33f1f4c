import { SvelteSet } from 'svelte/reactivity';

/** The ids of the calls whose questions are on the screen. */
export const inSight = new SvelteSet<string>();

/** What has been typed for each question, for when its card is drawn anew. It is personal, and so never stored. */
export const typedAnswers = new Map<string, string>();
