// Bytes inside base64. Three bytes make a group of four digits, so what they look like depends on how many bytes of
// their first group come before them, and the digit at each of their ends may be shared with a neighbour.

import type { Found, Span } from './finder.ts';
import { spellings } from './spellings.ts';

/** One digit of either alphabet, as JSON or a URL may spell it. */
const DIGIT = String.raw`(?:\\{1,3}/|\\{1,2}u002B|%(?:25)?2[BFbf]|[\w+/-])`;
const LONGEST_DIGIT = String.raw`\\u002B`.length;
const DIGITS = new RegExp(DIGIT, 'g');
const NEXT_DIGIT = new RegExp(`^${DIGIT}`);
const LAST_DIGITS = [0, 1, 2, 3].map((count) => new RegExp(`${DIGIT}{${count}}$`));

/** The digits that these bytes alone decide, at each of the three alignments, with how many of their group precede them. */
export function cores(bytes: string): [digits: string, lead: number][] {
  return [0, 1, 2].map((before) => {
    const lead = Math.ceil((before * 4) / 3);
    return [btoa('\0'.repeat(before) + bytes).slice(lead, Math.floor(((before + bytes.length) * 4) / 3)), lead];
  });
}

/** `cores` in both alphabets, as they may stand in a text. */
export const writtenCores = (bytes: string): [written: string, lead: number][] =>
  cores(bytes).flatMap(([digits, lead]) =>
    [digits.replaceAll('+', '-').replaceAll('/', '_'), ...spellings(digits)].map((written): [string, number] => [
      written,
      lead,
    ]),
  );

/** From the start of a core's first group to the digit that ends its last byte. None if that start is not there. */
export function groupsAround(text: string, { start: at, end }: Found, lead: number): Span | undefined {
  let start = at;
  // The core may have been found in the middle of an escaped slash.
  while (start > at - 3 && text[start - 1] === '\\' && '\\/'.includes(text.charAt(start))) start--;
  const before = LAST_DIGITS[lead]?.exec(text.slice(Math.max(0, start - lead * LONGEST_DIGIT), start))?.[0];
  if (before === undefined) return undefined;
  return [start - before.length, end + (NEXT_DIGIT.exec(text.slice(end, end + LONGEST_DIGIT))?.[0].length ?? 0)];
}

const standard = (digit: string): string => (/^[A-Za-z\d]$/.test(digit) ? digit : /[-+Bb]$/.test(digit) ? '+' : '/');

/** Changes the bytes of some groups, but not their number. A digit that keeps its value keeps its spelling. */
export function rewriteGroups(groups: string, change: (bytes: string) => string): string {
  const written = groups.match(DIGITS) ?? [];
  const digits = written.map(standard).join('');
  // Filled up with zeros, so that the bits of the next byte in a last, shared digit come back as they were.
  const changed = btoa(change(atob(digits.padEnd(Math.ceil(digits.length / 4) * 4, 'A'))));
  return written.map((digit, at) => (changed[at] === digits[at] ? digit : changed[at])).join('');
}
