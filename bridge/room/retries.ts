import { asObject, parseJson, type JsonObject } from '../../shared/json/json.ts';
import { digest } from './definitions.ts';
import { valueOf, type Fields } from './server-line.ts';

const KEPT = 256;

/** The same for a call and its retry: all that the owner was shown, and the state that the server handed out. */
function identity(request: string, requestState: JsonObject[string]): string {
  const { method, params } = asObject(parseJson(request));
  const { name, uri, arguments: args } = asObject(params);
  return digest({ method, name, uri, args: args ?? {}, requestState });
}

/**
 * Calls that the owner allowed and that ended in `input_required`. Each may be sent once more, unchanged but for the
 * answers, without asking the owner again.
 */
export class Retries {
  readonly #due: string[] = [];

  expect(request: string, result: Fields): void {
    if (this.#due.push(identity(request, valueOf(result.get('requestState')))) > KEPT) this.#due.shift();
  }

  take(request: string, params: JsonObject): boolean {
    if (this.#due.length === 0) return false;
    const at = this.#due.indexOf(identity(request, params.requestState));
    if (at !== -1) this.#due.splice(at, 1);
    return at !== -1;
  }
}
