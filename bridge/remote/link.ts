// The SDK's transports keep the session id, set the standard headers, follow redirects within the origin and resume
// broken streams. They also parse and rewrite each message, which rounds big integers and drops what they do not
// know. So they handle stand-ins, and the `fetch` beneath them moves the real text.

import type { IncomingMessage } from 'node:http';
import {
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { createParser } from 'eventsource-parser';
import { GangwayError } from '../../shared/errors.ts';
import { MIB } from '../../shared/limits.ts';
import type { Endpoint } from './endpoint.ts';
import { headersOf, isOk, readText, statusOf, type HttpRequest } from './http.ts';
import { messagesIn, repliedId, VERSION_KEY, type Outgoing } from './message.ts';

const RECONNECTION = {
  initialReconnectionDelay: 250,
  reconnectionDelayGrowFactor: 2,
  maxReconnectionDelay: 30_000,
  maxRetries: 4,
};
/** However soon a server asks to be polled. */
const MIN_RETRY_MS = 50;
/** How long an HTTP+SSE stream may take to name its endpoint. */
const ENDPOINT_MS = 10_000;
const STAND_IN_REPLY = 'data: {"jsonrpc":"2.0","id":0,"result":{}}\n\n';

/** An answer with a status other than 2xx. */
export class HttpFailure extends GangwayError {
  readonly status: number;
  readonly body: string;
  readonly hadSession: boolean;

  constructor(request: HttpRequest, response: IncomingMessage, body: string) {
    super('http', `The server answered HTTP ${statusOf(response)}.`);
    this.status = response.statusCode ?? 0;
    this.body = body;
    this.hadSession = 'mcp-session-id' in request.headers;
  }
}

export interface LinkHost {
  endpoint: Endpoint;
  lineBytes: number;
  /** Makes one exchange, for `message` if there is one. */
  exchange(request: HttpRequest, message?: Outgoing): Promise<IncomingMessage>;
  receive(text: string): void;
  /** Resolves once the reader takes more. */
  flowing(): Promise<void>;
  /** The link can go on no longer. */
  lost(error: GangwayError): void;
  /** A stream that had been open in this session was refused when it was opened again. */
  streamRefused?(failure: HttpFailure): void;
}

interface Delivery {
  message: Outgoing;
  headers?: Record<string, string>;
  signal: AbortSignal;
  /** No more can come in answer to it. */
  over?: () => void;
  /** What went wrong, kept here because the SDK's errors quote URLs. */
  failure?: unknown;
}

export class Link {
  readonly #host: LinkHost;
  readonly #transport: Transport;
  readonly #deliveries = new Map<string, Delivery>();
  readonly #timers = new Set<NodeJS.Timeout>();
  #tickets = 0;
  #opening?: Delivery;
  #isClosed = false;
  /** The last try to open a stream found the server down. */
  #isStreamDown = false;
  /** The session in which a GET last opened a stream. Some servers refuse every GET, and that says nothing of it. */
  #streamedIn?: string;

  constructor(type: 'http' | 'sse', host: LinkHost) {
    this.#host = host;
    const { url, headers } = host.endpoint;
    const options = { requestInit: { headers }, fetch: this.#fetch.bind(this) };
    this.#transport =
      type === 'sse'
        ? new SSEClientTransport(url, options)
        : new StreamableHTTPClientTransport(url, {
            ...options,
            reconnectionOptions: RECONNECTION,
            reconnectionScheduler: (reconnect, delay) => this.#later(reconnect, Math.max(delay, MIN_RETRY_MS)),
          });
  }

  get isStreamable(): boolean {
    return this.#transport instanceof StreamableHTTPClientTransport;
  }

  /** HTTP+SSE opens its stream here, on behalf of the first message. */
  async start(message: Outgoing, signal: AbortSignal): Promise<void> {
    const opening: Delivery = { message, signal };
    if (!this.isStreamable) this.#opening = opening;
    try {
      await this.#transport.start();
    } catch {
      await this.#transport.close();
      throw opening.failure ?? new GangwayError('unreachable', 'The server named no HTTP+SSE endpoint on its origin.');
    } finally {
      this.#opening = undefined;
    }
  }

  /** Empty for none. */
  setVersion(version: string): void {
    this.#transport.setProtocolVersion?.(version);
  }

  /** Resolves once the server has accepted the message. What it answers goes to the host. */
  async send(delivery: Delivery): Promise<void> {
    const { message, headers, signal, over } = delivery;
    const ticket = ++this.#tickets;
    const params = message.version ? { ...message.params, _meta: { [VERSION_KEY]: message.version } } : message.params;
    const standIn = { jsonrpc: '2.0', method: message.method ?? '', ...(message.id && { id: ticket, params }) };
    // The transport writes the ticket as the body, and `#fetch` finds the text by it.
    Object.defineProperty(standIn, 'toJSON', { value: () => ticket });
    this.#deliveries.set(String(ticket), delivery);
    try {
      await this.#transport.send(standIn as JSONRPCMessage, {
        headers,
        requestSignal: signal,
        onRequestStreamEnd: over,
      });
    } catch {
      throw delivery.failure ?? new GangwayError('broken', 'The connection broke before the server had answered.');
    } finally {
      this.#deliveries.delete(String(ticket));
    }
    // The transport gives a stream up within seconds. Now that the server is back, the standing one is opened again.
    if (this.#isStreamDown && !this.#timers.size && this.#transport instanceof StreamableHTTPClientTransport) {
      this.#isStreamDown = false;
      this.#transport.resumeStream('').catch(() => {});
    }
  }

  /** Tells the server that the session is over, waiting up to `graceMs`, and drops every connection. */
  async close(graceMs: number): Promise<void> {
    this.#isClosed = true;
    const transport = this.#transport;
    if (graceMs > 0 && transport instanceof StreamableHTTPClientTransport) {
      this.#later(() => void transport.close(), graceMs);
      // A server that does not hear of it forgets the session by itself.
      await transport.terminateSession().catch(() => {});
    }
    await transport.close();
    for (const timer of this.#timers) clearTimeout(timer);
  }

  #later(run: () => void, ms: number): void {
    const timer = setTimeout(() => {
      this.#timers.delete(timer);
      run();
    }, ms);
    this.#timers.add(timer);
  }

  async #fetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
    const posted = this.#deliveries.get(String(init.body));
    const delivery = posted ?? this.#opening;
    const request: HttpRequest = {
      url: new URL(url),
      method: init.method ?? 'GET',
      headers: Object.fromEntries(new Headers(init.headers)),
      body: posted?.message.text,
      signal: init.signal ?? undefined,
    };
    try {
      const response = await this.#host.exchange(request, delivery?.message);
      const headers = headersOf(response);
      const status = response.statusCode ?? 0;
      const session = request.method === 'GET' ? request.headers['mcp-session-id'] : undefined;
      if (request.method === 'GET') this.#isStreamDown = status >= 500;
      if (!isOk(response)) {
        const failure = new HttpFailure(request, response, (await readText(response, MIB)) ?? '');
        if (delivery) delivery.failure = failure;
        if (session && session === this.#streamedIn && session === this.#transport.sessionId)
          this.#host.streamRefused?.(failure);
        // 405 is the one refusal of a stream after which the SDK does not ask again.
        return new Response(null, { status: status >= 400 && status < 500 ? 405 : status, headers });
      }
      if (delivery) delivery.failure = undefined;
      this.#streamedIn = session ?? this.#streamedIn;
      if (/^text\/event-stream/i.test(headers['content-type'] ?? '')) {
        return new Response(this.#tap(response, request, posted?.message), { headers });
      }
      await this.#host.flowing();
      const text = (await readText(response, this.#host.lineBytes)) ?? this.#tooLong();
      // Beside a 202, or on HTTP+SSE, a body is a courtesy such as "Accepted".
      if (posted && this.isStreamable && status !== 202) {
        if (/json/i.test(headers['content-type'] ?? '')) this.#deliver(text);
        posted.over?.();
      }
      return new Response(null, { status: request.method === 'GET' ? 405 : 202, headers });
    } catch (error) {
      if (request.method === 'GET') this.#isStreamDown = !request.signal?.aborted;
      if (delivery && error instanceof GangwayError) delivery.failure = error;
      throw error;
    }
  }

  /** Hands the text to the host. Returns whether a reply was in it. */
  #deliver(text: string): boolean {
    if (Buffer.byteLength(text) > this.#host.lineBytes) this.#tooLong();
    const messages = text.trim() ? messagesIn(text) : [];
    for (const message of messages) this.#host.receive(message);
    return messages.some((message) => repliedId(message) !== undefined);
  }

  #tooLong(): never {
    const limit = `${this.#host.lineBytes / MIB} MiB`;
    const error = new GangwayError('line-too-long', `The server sent a message of more than ${limit}, the limit.`);
    this.#host.lost(error);
    throw error;
  }

  /** Reads an event stream, and yields what the transport needs of it to resume: ids, delays, and that a reply came. */
  async *#tap(response: IncomingMessage, request: HttpRequest, message?: Outgoing): AsyncGenerator<Uint8Array> {
    const mark = (id?: string): string => (id && !message?.version ? `id: ${id}\ndata:\n\n` : '');
    // The transport forgets its place if a resumed stream breaks before its first event.
    let passed = mark(request.headers['last-event-id']);
    const parser = createParser({
      // The name of the field counts while its line is unfinished.
      maxBufferSize: this.#host.lineBytes + 'data: '.length,
      onError: ({ type }) => type === 'max-buffer-size-exceeded' && this.#tooLong(),
      onRetry: (ms) => (passed += `retry: ${ms}\n\n`),
      onEvent: ({ id, event = 'message', data }) => {
        passed += mark(id);
        if (event === 'endpoint') passed += `event: endpoint\ndata: ${data.replaceAll('\n', '')}\n\n`;
        if (event === 'message' && this.#deliver(data) && this.isStreamable) passed += STAND_IN_REPLY;
      },
    });
    if (this.#opening) this.#later(() => this.#opening && response.destroy(), ENDPOINT_MS);
    const decoder = new TextDecoder();
    try {
      for await (const chunk of response as AsyncIterable<Buffer>) {
        await this.#host.flowing();
        parser.feed(decoder.decode(chunk, { stream: true }));
        if (passed) yield Buffer.from(passed);
        passed = '';
      }
    } catch {
      // A stream that breaks is resumed or given up like one that ends. An error would cost the marks not yet read.
    }
    if (passed) yield Buffer.from(passed);
    // On HTTP+SSE the stream is the session.
    if (!this.isStreamable && !message && !this.#opening && !this.#isClosed) {
      this.#host.lost(new GangwayError('unreachable', 'The server closed its event stream.'));
    }
  }
}
