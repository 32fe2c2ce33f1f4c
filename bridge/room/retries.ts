import { digest } from './definitions.ts';
import { fieldsOf, sourceIn, valueOf, type Fields } from './server-line.ts';

const KEPT = 256;

const CHANGING = ['_meta', 'inputResponses', 'requestState'];

/** The same for a call and its retry: all that it asks for, and the state that the server handed out. */
function identity(request: string, requestState: string | undefined): string {
  const params = [...fieldsOf(sourceIn(request, 'params'))].filter(([key]) => !CHANGING.includes(key));
  return digest([sourceIn(request, 'method') ?? null, Object.fromEntries(params), valueOf(requestState) ?? null]);
}

/**
 * Calls that the owner allowed and that ended in `input_required`. Each may be sent once more, unchanged but for the
 * answers, without asking the owner again.
 */
export class Retries {
  readonly #due: string[] = [];

  expect(request: string, result: Fields): void {
    if (this.#due.push(identity(request, result.get('requestState'))) > KEPT) this.#due.shift();
  }

  take(request: string): boolean {
    if (this.#due.length === 0) return false;
    const at = this.#due.indexOf(identity(request, sourceIn(request, 'params', 'requestState')));
    if (at !== -1) this.#due.splice(at, 1);
    return at !== -1;
  }
}
