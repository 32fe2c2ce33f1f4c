import { GangwayError, messageOf } from '../../shared/errors.ts';
import { asArray, asObject, asString, stringifyJson, type JsonObject } from '../../shared/json/json.ts';
import { sourceAt, withMembers } from '../../shared/json/source-text.ts';
import type { Note } from '../../shared/wire/channel.ts';
import { HttpFailure, Link, type LinkHost } from './link.ts';
import { errorReply, partOf, readOutgoing, repliedId, type Outgoing } from './message.ts';
import { ParamHeaders } from './param-headers.ts';

const INTERNAL_ERROR = -32603;
const HEADER_MISMATCH = -32020;
/** How long a stream may stay open after its reply, and how long a notification may hold up what follows it. */
const LINGER_MS = 2000;
const MAX_TOOL_PAGES = 100;

export interface SessionHost extends LinkHost {
  type?: 'http' | 'sse';
  /** Whether an error may quote the server's own page, which can name its URL. */
  mayQuote: boolean;
  note(note: Note): void;
}

const isForgotten = (error: unknown): boolean =>
  // The specification says 404. Many servers follow an SDK sample that says 400.
  error instanceof HttpFailure &&
  error.hadSession &&
  (error.status === 404 || (error.status === 400 && /session/i.test(error.body)));

const isJsonRpcError = (text: string): boolean => typeof partOf(text, 'error').code === 'number';

/** A server that forgot a session has most likely restarted. These notifications make the client read again. */
function staleAfter({ method, params: { uri } }: Outgoing, reply: string): JsonObject[] {
  if (method === 'resources/subscribe') return [{ method: 'notifications/resources/updated', params: { uri } }];
  const offered = asObject(partOf(reply, 'result').capabilities);
  const lists = ['tools', 'prompts', 'resources'].filter((list) => list in offered);
  return lists.map((list) => ({ method: `notifications/${list}/list_changed` }));
}

/** Carries what a client would write to a stdio server over HTTP, so that each request gets exactly one reply. */
export class Session {
  readonly #host: SessionHost;
  readonly #params = new ParamHeaders();
  /** The client's requests that have no reply yet. */
  readonly #running = new Map<string, { message: Outgoing; abort: AbortController; isPosted: boolean }>();
  readonly #replies = new Map<string, (text: string) => void>();
  /** The messages that made the server's session what it is, in order, to be sent again if it forgets. */
  readonly #setup = new Map<string, Outgoing>();
  readonly #closing = new AbortController();
  #link: Link;
  #started?: Promise<void>;
  /** Requests and notifications wait for this, so that none overtakes the handshake. */
  #turn: Promise<unknown> = Promise.resolve();
  #renewals = 0;
  #isRenewing = false;
  #ownIds = 0;
  #isModern = false;
  #hasAnswered = false;

  constructor(host: SessionHost) {
    this.#host = host;
    this.#link = this.#newLink(host.type ?? 'http');
  }

  /** Resolves when the message is done with. Never rejects. */
  async write(text: string): Promise<void> {
    const message = readOutgoing(text);
    const done = message.id === undefined ? this.#notify(message) : this.#request(message, message.id);
    if (message.method === 'initialize' || message.method === 'notifications/initialized') this.#turn = done;
    await done;
  }

  /** The signal that ends a wait on behalf of this message. */
  signalOf(message: Outgoing): AbortSignal {
    return this.#running.get(message.id ?? '')?.abort.signal ?? this.#closing.signal;
  }

  async close(graceMs: number): Promise<void> {
    this.#closing.abort();
    for (const { abort } of this.#running.values()) abort.abort();
    await this.#link.close(graceMs);
  }

  #newLink(type: 'http' | 'sse'): Link {
    const receive = (text: string): void => (this.#replies.get(repliedId(text) ?? '') ?? this.#host.receive)(text);
    // A client that only listens makes no request that would show the session to be gone.
    const streamRefused = (failure: HttpFailure): void => {
      if (isForgotten(failure) && !this.#isRenewing) this.#turn = this.#renew();
    };
    return new Link(type, { ...this.#host, receive, streamRefused });
  }

  async #notify(message: Outgoing): Promise<void> {
    const isCancel = message.method === 'notifications/cancelled';
    const cancelled = isCancel ? this.#running.get(stringifyJson(message.params.requestId)) : undefined;
    // In 2026-07-28 closing the request's stream is the cancellation.
    if (isCancel && (this.#isModern || cancelled?.isPosted === false)) return cancelled?.abort.abort();
    // A reply to the server's own request may be what the handshake waits for.
    if (message.method !== undefined && !isCancel) await this.#turn;
    this.#remember(message);
    const posted = this.#post({ message, signal: this.#closing.signal }).catch((error: unknown) => {
      this.#host.note({ topic: 'http', text: `${message.method ?? 'A reply'} was not delivered. ${messageOf(error)}` });
    });
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, LINGER_MS);
      void posted.finally(() => resolve(clearTimeout(timer)));
    });
    cancelled?.abort.abort();
  }

  async #request(message: Outgoing, id: string): Promise<void> {
    const running = { message, abort: new AbortController(), isPosted: false };
    const { signal } = running.abort;
    this.#running.set(id, running);
    this.#isModern = message.version !== undefined;
    try {
      await this.#turn;
      signal.throwIfAborted();
      running.isPosted = true;
      await this.#answer(message, signal);
    } catch (error) {
      if (!signal.aborted) this.#fail(message, id, error);
    } finally {
      this.#running.delete(id);
      setTimeout(() => running.abort.abort(), LINGER_MS).unref();
    }
  }

  /** Gets the client its reply. A request is sent again only where the server has refused it unread. */
  async #answer(message: Outgoing, signal: AbortSignal): Promise<void> {
    const renewals = this.#renewals;
    const pass = (reply: string): void => {
      this.#remember(message);
      this.#host.receive(message.version && message.method === 'tools/list' ? this.#learnTools(reply) : reply);
    };
    try {
      await this.#ask(message, signal, pass);
    } catch (error) {
      if (!(error instanceof HttpFailure)) throw error;
      if (isForgotten(error)) {
        if (renewals === this.#renewals) this.#turn = this.#renew();
        await this.#turn;
      } else if (message.method === 'tools/call' && partOf(error.body, 'error').code === HEADER_MISMATCH) {
        await this.#listTools(message, signal);
      } else if (this.#mayBeSse(message, error)) {
        await this.#fallBack(message, signal, error);
      } else {
        throw error;
      }
      await this.#ask(message, signal, pass);
    }
  }

  /** `pass` gets the reply at once, so that it keeps its place among the server's other messages. */
  async #ask(message: Outgoing, signal: AbortSignal, pass?: (reply: string) => void): Promise<string> {
    const id = message.id ?? '';
    const isHandshake = message.method === 'initialize';
    const headers = message.version && message.method === 'tools/call' ? this.#params.headersFor(message.params) : {};
    if (isHandshake || message.version) this.#link.setVersion(message.version ?? '');
    try {
      return await new Promise<string>((resolve, reject) => {
        signal.throwIfAborted();
        signal.addEventListener('abort', () => reject(signal.reason as Error));
        this.#replies.set(id, (reply) => {
          this.#hasAnswered = true;
          if (isHandshake) this.#link.setVersion(asString(partOf(reply, 'result').protocolVersion) ?? '');
          pass?.(reply);
          resolve(reply);
        });
        const over = (): void => reject(new GangwayError('broken', 'The server’s answer ended with no reply in it.'));
        this.#post({ message, headers, signal, over }).catch(reject);
      });
    } finally {
      this.#replies.delete(id);
    }
  }

  async #post(delivery: Parameters<Link['send']>[0]): Promise<void> {
    await (this.#started ??= this.#link.start(delivery.message, delivery.signal).catch((error: unknown) => {
      throw this.#lose(error);
    }));
    await this.#link.send(delivery);
  }

  #fail(message: Outgoing, id: string, error: unknown): void {
    if (error instanceof HttpFailure && isJsonRpcError(error.body)) {
      return this.#host.receive(errorReply(id, sourceAt(error.body, 'error')));
    }
    const code = error instanceof GangwayError ? error.code : undefined;
    const isOpening = message.method === 'initialize' || message.method === 'server/discover';
    // A moment without a network must not take down the calls that are still being answered.
    const isAlone = [...this.#running.values()].every(
      (other) => other.message === message || other.message.method === 'subscriptions/listen',
    );
    if ((code === 'unreachable' && (isAlone || !this.#hasAnswered)) || (code === 'refused' && isOpening)) {
      return void this.#lose(error);
    }
    const data = error instanceof HttpFailure ? { status: error.status } : undefined;
    this.#host.receive(errorReply(id, stringifyJson({ code: INTERNAL_ERROR, message: this.#explain(error), data })));
  }

  #explain(error: unknown): string {
    const quote = error instanceof HttpFailure && this.#host.mayQuote ? error.body.slice(0, 300).trim() : '';
    return `${messageOf(error)} ${quote.startsWith('<') ? '' : quote}`.trim();
  }

  #lose(error: unknown): unknown {
    this.#host.lost(new GangwayError(error instanceof GangwayError ? error.code : 'broken', this.#explain(error)));
    return error;
  }

  /** The probe does not count: a server of 2025 refuses it on Streamable HTTP too. */
  #mayBeSse(message: Outgoing, { status }: HttpFailure): boolean {
    const isUndecided = !this.#host.type && this.#link.isStreamable && !this.#hasAnswered;
    return isUndecided && !message.version && [400, 404, 405].includes(status);
  }

  async #fallBack(message: Outgoing, signal: AbortSignal, refusal: HttpFailure): Promise<void> {
    const link = this.#newLink('sse');
    const first = this.#link;
    this.#link = link;
    try {
      await link.start(message, signal);
    } catch (error) {
      this.#link = first;
      if (error instanceof GangwayError && ['refused', 'sign-in'].includes(error.code)) throw error;
      if (isJsonRpcError(refusal.body)) throw refusal;
      const advice = 'It offers neither Streamable HTTP nor HTTP+SSE there. Check the path of the URL.';
      throw new GangwayError('unreachable', `${refusal.message} ${advice}`);
    }
  }

  #remember(message: Outgoing): void {
    const { method = '', params } = message;
    if (method === 'initialize') this.#setup.clear();
    if (['initialize', 'notifications/initialized', 'logging/setLevel'].includes(method))
      this.#setup.set(method, message);
    if (method === 'resources/subscribe') this.#setup.set(`resource ${asString(params.uri)}`, message);
    if (method === 'resources/unsubscribe') this.#setup.delete(`resource ${asString(params.uri)}`);
  }

  /** A request of the bridge's own, whose reply the client never sees. */
  #askAside(text: string, signal: AbortSignal): Promise<string> {
    return this.#ask(readOutgoing(withMembers(text, { id: `"gangway-http-${++this.#ownIds}"` })), signal);
  }

  async #renew(): Promise<void> {
    this.#renewals++;
    this.#isRenewing = true;
    this.#host.note({ topic: 'http', text: 'The server has forgotten the session, so a new one is opened.' });
    const signal = AbortSignal.any([this.#closing.signal]);
    const stale: JsonObject[] = [];
    try {
      for (const message of [...this.#setup.values()]) {
        if (message.id === undefined) await this.#post({ message, signal });
        else stale.push(...staleAfter(message, await this.#askAside(message.text, signal)));
      }
      for (const notification of stale) this.#host.receive(stringifyJson({ jsonrpc: '2.0', ...notification }));
    } catch (error) {
      this.#lose(error);
    }
    this.#isRenewing = false;
  }

  /** Learns the schemas anew, for a client that calls a tool which it has not listed or which has changed. */
  async #listTools({ params: { _meta } }: Outgoing, signal: AbortSignal): Promise<void> {
    let cursor: string | undefined;
    for (let page = 0; page < MAX_TOOL_PAGES && (page === 0 || cursor !== undefined); page++) {
      const params: JsonObject = { cursor, _meta: { ...asObject(_meta), progressToken: undefined } };
      const reply = await this.#askAside(stringifyJson({ jsonrpc: '2.0', method: 'tools/list', params }), signal);
      this.#learnTools(reply);
      cursor = asString(partOf(reply, 'result').nextCursor);
    }
  }

  /** The reply as it came, unless the specification requires a tool to be left out. */
  #learnTools(reply: string): string {
    const result = partOf(reply, 'result');
    const listed = asArray(result.tools);
    const tools = listed.filter((tool) => {
      const fault = this.#params.learn(asObject(tool));
      if (fault) this.#host.note({ topic: 'http', text: fault });
      return !fault;
    });
    return tools.length === listed.length ? reply : withMembers(reply, { result: stringifyJson({ ...result, tools }) });
  }
}
