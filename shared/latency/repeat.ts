import { newCall, tutorialCall, type CallRequest } from '../calls/call.ts';
import type { Listing } from '../catalog/catalog.ts';
import { FailureError, NOT_SENT } from '../connection/failure.ts';
import type { ConnectionState } from '../connection/state.ts';
import { GangwayError, messageOf } from '../errors.ts';
import { asObject, isObject } from '../json/json.ts';
import { sourceAt } from '../json/source-text.ts';
import { Histogram } from './histogram.ts';

export interface RepeatHost {
  list(server: string, kind: 'tool'): Promise<Listing>;
  request(server: string, method: string, params: string): Promise<string>;
  /** Returns the way to stop. */
  listen(listener: (event: { type: string; server?: string; state?: ConnectionState }) => void): () => void;
}

export interface RepeatOptions {
  times: number;
  concurrency: number;
  /** No more calls than this are started in a second. */
  perSecond?: number;
  /** Starts no more calls. Those under way are not waited for. */
  signal: AbortSignal;
  each?(ms: number, failed: boolean): void;
}

export interface Repeated {
  histogram: Histogram;
  elapsedMs: number;
  firstError?: Error;
  /** Why it ended early, unless that was the signal. */
  halted?: GangwayError;
}

const NEEDS_A_CARD = new GangwayError(
  'usage',
  'This tool asks a question or runs as a task, so its calls cannot be repeated unattended. Call it once at a time.',
);

/** Throws if the reply is a tool's error, or is not the end of its call. */
function judge(line: string): void {
  // Most replies need no second parse.
  if (!/"(?:isError|task|input_required)"/.test(line)) return;
  const { isError, resultType, task, content } = asObject(JSON.parse(sourceAt(line, 'result') ?? '{}'));
  if (resultType === 'input_required' || resultType === 'task' || (isObject(task) && !content)) throw NEEDS_A_CARD;
  if (isError === true) throw new GangwayError('tool', `The tool reported an error: ${JSON.stringify(content)}`);
}

/** Makes one tool call many times, with no cards. It halts if the server ends, since each call would start it anew. */
export async function repeat(host: RepeatHost, request: CallRequest, options: RepeatOptions): Promise<Repeated> {
  const { times, concurrency, perSecond = Infinity, signal, each } = options;
  const { server } = request;
  // Listing starts the server, so that no call is timed with that.
  const { items, tutorial } = await host.list(server, 'tool');
  const { name } = newCall(request, 0);
  if (asObject(items.find(({ key }) => key === name)?.definition.execution).taskSupport === 'required')
    throw NEEDS_A_CARD;
  const { method, params } = tutorial ? tutorialCall(request.params) : request;

  const run: Repeated = { histogram: new Histogram(), elapsedMs: 0 };
  const stopListening = host.listen(({ type, server: changed, state }) => {
    if (type !== 'state' || changed !== server || !state) return;
    if (state.offline) run.halted ??= new FailureError(NOT_SENT);
    else if (state.phase.is === 'failed') run.halted ??= new FailureError(state.phase.failure);
    else if (state.phase.is !== 'ready') run.halted ??= new GangwayError('stopped', 'The server was stopped.');
  });
  const began = performance.now();
  let [started, nextStart] = [0, began];

  async function callInTurn(): Promise<void> {
    while (started++ < times) {
      const waitMs = nextStart - performance.now();
      nextStart = Math.max(nextStart, performance.now()) + 1000 / perSecond;
      if (waitMs > 0) await new Promise((resolve) => setTimeout(resolve, waitMs));
      if (signal.aborted || run.halted) return;
      const sentAt = performance.now();
      let ms: number | undefined;
      let failed = false;
      try {
        const line = await host.request(server, method, params);
        ms = performance.now() - sentAt;
        judge(line);
      } catch (error) {
        if (error === NEEDS_A_CARD) return void (run.halted = NEEDS_A_CARD);
        run.firstError ??= error instanceof Error ? error : new Error(messageOf(error));
        failed = true;
      }
      if (signal.aborted) return;
      ms ??= performance.now() - sentAt;
      run.histogram.add(ms, failed);
      each?.(ms, failed);
    }
  }

  const stopped = new Promise((resolve) => signal.addEventListener('abort', resolve));
  await Promise.race([stopped, Promise.all(Array.from({ length: concurrency }, callInTurn))]);
  stopListening();
  return { ...run, elapsedMs: performance.now() - began };
}
