import { diffArrays } from 'diff';

/** A line of a text's diff. A `gap` says how many lines that are the same were left out. */
export interface Line {
  kind: 'same' | 'removed' | 'added' | 'gap';
  text: string;
}

export interface Run {
  kind: 'same' | 'removed' | 'added';
  count: number;
}

/** Aligning costs the square of this. Past it, all between the first and the last difference counts as replaced. */
const MAX_EDITS = 500;
const CONTEXT = 2;

/** The runs that turn one list into the other. */
export function align(before: string[], after: string[]): Run[] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [gone, come] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  const middle = diffArrays(gone, come, { maxEditLength: MAX_EDITS })?.map(({ added, removed, count }): Run => ({
    kind: added ? 'added' : removed ? 'removed' : 'same',
    count,
  })) ?? [
    { kind: 'removed', count: gone.length },
    { kind: 'added', count: come.length },
  ];
  const runs: Run[] = [{ kind: 'same', count: head }, ...middle, { kind: 'same', count: tail }];
  return runs.filter(({ count }) => count > 0);
}

/** The lines that differ, with a few around them. */
export function diffLines(beforeText: string, afterText: string): Line[] {
  const [before, after] = [beforeText.split('\n'), afterText.split('\n')];
  let [left, right] = [0, 0];
  return align(before, after).flatMap(({ kind, count }, at, runs): Line[] => {
    const texts = kind === 'added' ? after.slice(right, right + count) : before.slice(left, left + count);
    if (kind !== 'added') left += count;
    if (kind !== 'removed') right += count;
    const lines = (some: string[]): Line[] => some.map((text) => ({ kind, text }));
    const [lead, trail] = [at > 0 ? CONTEXT : 0, at < runs.length - 1 ? CONTEXT : 0];
    const hidden = count - lead - trail;
    if (kind !== 'same' || hidden < 2) return lines(texts);
    const gap: Line = { kind: 'gap', text: `${hidden} lines are the same` };
    return [...lines(texts.slice(0, lead)), gap, ...lines(texts.slice(count - trail))];
  });
}
