// Gives each step of an edited course the id that it had before, so that progress stays with it.

import { placesOf, tasksOf, type Block, type Course, type Place } from './lesson.ts';
import { fingerprint } from './names.ts';

export interface Identity {
  id: string;
  lesson: string;
  title: string;
  /** Of its blocks, and of its tasks alone. Empty if it has none. */
  content: string;
  tasks: string;
}

/** A step that is gone is remembered, since it may be pasted back with the next save. */
const KEPT = 2000;

/** What must be the same, from the surest sign to the least sure. */
const SIGNS: (keyof Identity)[][] = [
  ['lesson', 'title', 'content'],
  ['title', 'content'],
  ['lesson', 'content'],
  ['lesson', 'title'],
  ['lesson', 'tasks'],
];

const printOf = (blocks: Block[]): string =>
  blocks.length
    ? fingerprint(JSON.stringify(blocks, (key, value: unknown) => (key === 'line' ? undefined : value)))
    : '';

function describe({ lesson, step }: Place): Identity {
  const [content, tasks] = [printOf(step.blocks), printOf(tasksOf(step))];
  return { id: `${lesson.slug}/${step.slug}`, lesson: lesson.slug, title: step.title, content, tasks };
}

/** Sets the id of each step, and returns what to remember for the next edit. */
export function identifySteps(course: Course, known: Identity[]): Identity[] {
  const present = placesOf(course).map((place) => ({ step: place.step, identity: describe(place) }));
  const unmatched = new Set(present);
  const unclaimed = new Set(known);
  for (const keys of SIGNS) {
    for (const each of unmatched) {
      if (!keys.includes('title') && keys.some((key) => !each.identity[key])) continue;
      const old = [...unclaimed].find((candidate) => keys.every((key) => candidate[key] === each.identity[key]));
      if (!old) continue;
      each.identity.id = old.id;
      unmatched.delete(each);
      unclaimed.delete(old);
    }
  }
  const taken = new Set(known.map(({ id }) => id));
  for (const { identity } of unmatched) {
    while (taken.has(identity.id)) identity.id += '+';
    taken.add(identity.id);
  }
  for (const { step, identity } of present) step.id = identity.id;
  return [...present.map(({ identity }) => identity), ...unclaimed].slice(0, KEPT);
}
