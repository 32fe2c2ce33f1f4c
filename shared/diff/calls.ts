import type { Call } from '../calls/call.ts';
import { isTooDeep } from '../json/depth.ts';
import { asObject, parseJson, type Json } from '../json/json.ts';
import { sourceAt } from '../json/source-text.ts';
import { diffJson, type Change } from './diff.ts';

/** These belong to the protocol, and change with a server's version or a task's id while the answer stays the same. */
const ENVELOPE = ['io.modelcontextprotocol/serverInfo', 'io.modelcontextprotocol/related-task'].map(
  (key) => `$._meta["${key}"]`,
);

/**
 * What a call came to: its result, the server's error, or the kind of failure that left it with neither.
 * One that is nested too deeply is compared as text.
 */
function outcomeOf(call: Call): Json | undefined {
  const { failure, reply } = call;
  if (reply === undefined) return { failure: failure?.code };
  const message = parseJson(reply);
  if (isTooDeep(message)) return sourceAt(reply, 'result') ?? sourceAt(reply, 'error');
  const { result, error } = asObject(message);
  return error ? { error } : result;
}

/** Where the outcomes of two ended calls differ. Both must have their replies. */
export const diffCalls = (before: Call, after: Call, ignore: readonly string[] = []): Change[] =>
  diffJson(outcomeOf(before), outcomeOf(after), [...ENVELOPE, ...ignore]);
