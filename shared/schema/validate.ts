import { dereference, validate as evaluate, type Schema, type SchemaDraft } from '@cfworker/json-schema';
import { messageOf } from '../errors.ts';
import { asString, isObject, stringifyJson, type Json, type JsonObject } from '../json/json.ts';
import { problemsOf, UNRESOLVED, type Problem } from './problems.ts';
import { repair } from './repair.ts';

export type { Problem };

export const MAX_PROBLEMS = 50;

/** The validator writes into its schema and refuses a bigint, so it gets copies, with such integers as doubles. */
const plainCopy = (value: Json): unknown => JSON.parse(stringifyJson(value));

/** MCP's default dialect is 2020-12. Drafts 4 and 6 are read as 7, which `repair` makes up for. */
function draftOf(uri = ''): SchemaDraft {
  if (/draft-0\d/.test(uri)) return '7';
  return uri.includes('2019-09') ? '2019-09' : '2020-12';
}

function problemsIn(original: JsonObject | boolean, value: Json): Problem[] {
  const schema = plainCopy(original) as Schema | boolean;
  const draft = draftOf(isObject(original) ? asString(original.$schema) : undefined);
  if (typeof schema === 'object') delete schema.$schema;
  const lookup = dereference(schema);
  for (const part of new Set(Object.values(lookup))) {
    if (typeof part !== 'object') continue;
    repair(part as JsonObject);
    if (part.$ref !== undefined) lookup[part.__absolute_ref__ ?? part.$ref] ??= { const: UNRESOLVED };
  }
  const instance = plainCopy(value);
  try {
    return problemsOf(evaluate(instance, schema, draft, lookup, false).errors);
  } catch {
    // Some 100,000 errors overflow the validator's stack. Stopping at the first still names one.
    return problemsOf(evaluate(instance, schema, draft, lookup, true).errors);
  }
}

/**
 * What is wrong with a value. It never throws and never fetches, but a server's pattern can keep it busy for ever:
 * a page calls it through a worker.
 */
export function validate(schema: Json, value: Json): Problem[] {
  if (!isObject(schema) && typeof schema !== 'boolean') return [];
  try {
    return problemsIn(schema, value).slice(0, MAX_PROBLEMS);
  } catch (error) {
    const cause =
      error instanceof RangeError
        ? 'the schema refers to itself without end, or the value is nested too deeply'
        : `the schema is faulty (${messageOf(error).split('\n')[0]})`;
    return [{ path: [], message: `Not checked: ${cause}.` }];
  }
}
