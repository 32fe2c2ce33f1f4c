import { parse, stringify } from 'lossless-json';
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
const LONG_INTEGER = /(?:^|[:,[\s])-?\d{16}/;

/** Whether one stands outside the strings. The lossless parser is some 40 times slower, so text must not call for it. */
function hasLongInteger(text: string): boolean {
  if (!LONG_INTEGER.test(text)) return false;
  for (let start = 0; ;) {
    const quote = text.indexOf('"', start);
    if (quote === -1) return LONG_INTEGER.test(text.slice(start));
    if (quote - start >= 16 && LONG_INTEGER.test(text.slice(start, quote))) return true;
    start = endOfString(text, quote);
  }
}

function parseNumber(text: string): number | bigint {
  const value = Number(text);
  return Number.isSafeInteger(value) || !/^-?\d+$/.test(text) ? value : BigInt(text);
}

/** `JSON.parse` that keeps every digit of an integer. Throws a SyntaxError. */
export function parseJson(text: string): Json {
  if (!hasLongInteger(text)) return JSON.parse(text) as Json;
  return parse(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue }) as Json;
}

/** `JSON.stringify` that writes a `bigint` as a number. */
export function stringifyJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, null, indent);
  } catch {
    return stringify(value, null, indent) ?? 'null';
  }
}
