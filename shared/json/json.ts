import { stringify } from 'lossless-json';
import { endOfString } from './source-text.ts';

/** A JSON value. An integer that a double cannot hold is a `bigint`. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value if it is an object, else an empty one: for reading fields from what a server sent. */
export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const asArray = (value: unknown): Json[] => (Array.isArray(value) ? (value as Json[]) : []);
export const asString = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
export const asNumber = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined);

/** 16 digits that start a number. The digits of a fraction do not count: doubles print that many. */
const LONG_DIGITS = /(?:^|[:,[\s])-?\d{16}/;
/**
 * A whole integer where a value can stand. Before a colon it is a mistake, which quotes would hide. `{15,}` would take
 * stack for each digit.
 */
const LONG_INTEGER = /(?<=^|[:,[\s])-?[1-9]\d{15}\d*(?=\s*(?:[,\]}]|$))/g;
const COLON = /\s*:/y;
/** JSON has no other way to write a NUL. */
const NUL = '\\u0000';

/**
 * Writes each integer that a double cannot hold as a string of a NUL and its digits, which `JSON.parse` leaves whole.
 * A string that starts with a NUL of its own gets a second one. A parser in JavaScript takes several times as long.
 */
function marked(text: string): string {
  const quoted = (digits: string): string => (Number.isSafeInteger(Number(digits)) ? digits : `"${NUL}${digits}"`);
  let [result, copied] = ['', 0];
  for (let start = 0; start < text.length;) {
    const found = text.indexOf('"', start);
    const quote = found === -1 ? text.length : found;
    if (quote - start >= 16 && LONG_DIGITS.test(text.slice(start, quote))) {
      result += text.slice(copied, start) + text.slice(start, quote).replace(LONG_INTEGER, quoted);
      copied = quote;
    }
    start = COLON.lastIndex = endOfString(text, quote);
    if (text[quote + 1] === '\\' && text.startsWith(NUL, quote + 1) && !COLON.test(text)) {
      result += `${text.slice(copied, quote)}"${NUL}`;
      copied = quote + 1;
    }
  }
  return result + text.slice(copied);
}

/** With a stack of its own, so that it takes any depth, as `JSON.parse` does. */
function unmarked(value: Json): Json {
  const root = { value };
  const open: object[] = [root];
  while (open.length > 0) {
    const holder = open.pop() as Record<string | number, Json>;
    for (const key of Array.isArray(holder) ? holder.keys() : Object.keys(holder)) {
      const inner = holder[key];
      if (typeof inner === 'object' && inner !== null) open.push(inner);
      else if (typeof inner === 'string' && inner[0] === '\0')
        holder[key] = inner[1] === '\0' ? inner.slice(1) : BigInt(inner.slice(1));
    }
  }
  return root.value;
}

/** `JSON.parse` that keeps every digit of an integer. Throws a SyntaxError. */
export function parseJson(text: string): Json {
  const source = LONG_DIGITS.test(text) ? marked(text) : text;
  if (source.length === text.length) return JSON.parse(text) as Json;
  try {
    return unmarked(JSON.parse(source) as Json);
  } catch (error) {
    // Its own error gives a position in the text as it came.
    JSON.parse(text);
    throw error;
  }
}

/** `JSON.stringify` that writes a `bigint` as a number. */
export function stringifyJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, null, indent);
  } catch {
    return stringify(value, null, indent) ?? 'null';
  }
}
