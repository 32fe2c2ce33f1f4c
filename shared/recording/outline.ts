import { argumentsOf, type Call } from '../calls/call.ts';

const SHOWN_ARGUMENTS = 120;

/** A call as a row of a list. Ten thousand of these pass from a worker to the page without a pause. */
export interface Outline extends Pick<Call, 'id' | 'server' | 'name' | 'state' | 'startedAt'> {
  args: string;
}

export function outlineOf(call: Call): Outline {
  const { id, server, name, state, startedAt } = call;
  const args = argumentsOf(call);
  return { id, server, name, state, startedAt, args: args === '{}' ? '' : args.slice(0, SHOWN_ARGUMENTS) };
}

/** A test for calls with this in their server, name, arguments or outcome, in any letter case. */
export function callMatcher(search: string): (call: Call) => boolean {
  const wanted = search.toLowerCase();
  return ({ server, name, params, reply = '', failure }) =>
    [server, name, params, reply, failure?.message ?? ''].some((text) => text.toLowerCase().includes(wanted));
}
