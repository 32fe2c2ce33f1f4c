// Stands between one guest and one run of a server. Nothing passes, either way, that it has not read.

import { asObject, asString, type JsonObject } from '../../shared/json/json.ts';
import { sourceAt } from '../../shared/json/source-text.ts';
import { KIB, LIMITS, MIB } from '../../shared/limits.ts';
import { ruleName, type Verdict } from '../../shared/permissions/policy.ts';
import type { Ending, Status } from '../../shared/wire/channel.ts';
import type { AuditEntry, Person, Subject } from '../../shared/wire/room.ts';
import type { OpenSource, Source, SourceEvents } from '../relay/source.ts';
import type { Allowance } from './allowance.ts';
import type { Answer, Approvals } from './approvals.ts';
import type { AuditEvent } from './audit.ts';
import type { Budget } from '../access/budget.ts';
import { Definitions } from './definitions.ts';
import { idToRefuse, isRequestId, parseGuestMessage, strayKey, type GuestMessage } from './guest-message.ts';
import { filterList, guestStatus, ownRoots, withOwnRoots } from './guest-view.ts';
import { NOTIFICATIONS, intentOf, listingOf, type Intent } from './methods.ts';
import { Outbox } from './outbox.ts';
import { OwnRequests } from './own-requests.ts';
import { PAUSED, Refusal, tooFast, type RequestId } from './refusal.ts';
import { Retries } from './retries.ts';
import { fieldsOf, rpcLine, serverLines, valueOf, withValue, type ServerLine } from './server-line.ts';

/** Whom a guard stands for, and what it needs of the room. */
export interface Post {
  person: Person;
  allowance: Allowance;
  server: string;
  /** A bundled example, whose logs anyone may read. */
  example: boolean;
  roots: { uri: string; name: string }[];
  approvals: Approvals;
  budget: Budget;
  verdict(subject: Subject): Verdict;
  paused(): boolean;
  mask(text: string): string;
  audit(event: AuditEvent): void;
}

type Request = Extract<GuestMessage, { type: 'request' }>;

/** A guest's request that has no reply yet. */
interface Open {
  request: Request;
  subject?: Subject;
  at: number;
  allowedBy?: AuditEntry['allowedBy'];
  /** Set while it waits for the owner. */
  holding?: AbortController;
}

/** One value takes about as long to parse as this much of a string. */
const BYTES_A_VALUE = 100;
/** And one of a server's lines about as long as this much. */
const BYTES_A_LINE = 512;
/** After a batch of this size, others have a turn. */
const TURN_BYTES = 32 * KIB;
const MAX_OPEN = 256;
/** Of each kind of id that is remembered. */
const MAX_IDS = 10_000;
/** A result without these is a plain success, and need not be read. */
const NOTABLE = /"(?:isError"\s*:\s*true|input_required"|taskId")/;

/** What the owner and the audit log are shown of a request. */
function argumentsOf({ text }: Request): string {
  const params = fieldsOf(sourceAt(text, 'params'));
  return params.get('arguments') ?? params.get('parameters') ?? params.get('argument') ?? '{}';
}

export class Guard implements Source {
  readonly #post: Post;
  readonly #events: SourceEvents;
  readonly #inner: Source;
  readonly #outbox: Outbox;
  readonly #own = new OwnRequests((line) => this.#inner.write(line));
  readonly #definitions = new Definitions(this.#own);
  readonly #retries = new Retries();
  /** By id as text, since a server may answer 1 with "1". */
  readonly #open = new Map<string, Open>();
  /** The server's own requests that the guest may answer, and the tasks that the guest started. */
  readonly #asked = new Set<unknown>();
  readonly #tasks = new Set<unknown>();
  /** A server may still answer what was cancelled. That reply must not pass for a later request's, such as a list's. */
  readonly #cancelled = new Set<string>();
  /** Set while the server waits for the guest's allowance. */
  #resting?: NodeJS.Timeout;
  #paused = false;
  #stderr = '';
  #openBytes = 0;
  #ending?: Ending;
  #ended = false;

  constructor(post: Post, open: OpenSource, events: SourceEvents) {
    this.#post = post;
    this.#events = events;
    this.#outbox = new Outbox(post.budget, events.lines, (message) => {
      this.#ending = { code: 'refused', message };
      void this.stop(0);
    });
    this.#inner = open({
      status: (status) => this.#changed(status),
      lines: (batch) => this.#fromServerBatch(batch),
      stderr: (text) => void (post.example && this.#log(text)),
      note: (note) => {
        const shown = note.topic === 'unfinished-line' ? post.example : note.topic !== 'http';
        if (shown) events.note({ topic: note.topic, text: post.mask(note.text), requestId: note.requestId });
      },
      drain: events.drain,
      buffered: (bytes) => this.#outbox.count('unfinished', bytes),
    });
  }

  write(line: Buffer): boolean {
    if (this.#ended) return true;
    const text = line.toString();
    if (line.length > LIMITS.guestMessageBytes) {
      const why = `A guest's message may be ${LIMITS.guestMessageBytes / MIB} MiB at most. Send less at a time.`;
      return this.#refuse(idToRefuse(text), new Refusal('too-large', why));
    }
    const message = parseGuestMessage(text, (values) => this.#post.allowance.bytes.spend(values * BYTES_A_VALUE));
    if (message instanceof Refusal) return this.#refuse(idToRefuse(text), message);
    if (message.type === 'request') return this.#request(message);
    if (message.type === 'notification') return this.#notify(message);
    if (!this.#asked.delete(message.id)) return true;
    const result = ownRoots(sourceAt(message.text, 'result'), this.#roots);
    return this.#forward(withValue(message.text, ['result'], result));
  }

  pause(): void {
    this.#paused = true;
    this.#outbox.pause();
    this.#inner.pause();
  }

  resume(): void {
    this.#paused = !this.#outbox.resume();
    if (!this.#paused && !this.#resting) this.#inner.resume();
  }

  stop(graceMs?: number): Promise<void> {
    for (const open of this.#open.values()) if (open.holding) this.#close(open, 'cancelled');
    return this.#inner.stop(graceMs);
  }

  get #roots(): string {
    return JSON.stringify({ roots: this.#post.roots });
  }

  #request(request: Request): boolean {
    const { id, method, params } = request;
    const { allowance, server } = this.#post;
    const intent = intentOf(server, method, params);
    if (intent instanceof Refusal) return this.#refuse(id, intent);
    const [subject] = intent.subjects;
    const wait = allowance.received.wait(0) || (subject ? allowance.calls : allowance.others).take();
    const refusal = wait ? tooFast(wait) : this.#objection(request, intent);
    if (refusal) return this.#refuse(id, refusal, request, subject);

    const open: Open = { request, subject, at: performance.now(), allowedBy: 'rule' };
    this.#open.set(String(id), open);
    this.#outbox.count('held', (this.#openBytes += request.text.length));
    const asked = intent.subjects.filter((each) => this.#post.verdict(each) === 'ask');
    if (asked.length > 0 && !this.#retries.take(request.text)) {
      void this.#hold(open, asked, intent);
      return true;
    }
    if (asked.length > 0) open.allowedBy = 'owner';
    return this.#send(request);
  }

  #objection({ id }: Request, { subjects, tasks }: Intent): Refusal | undefined {
    const denied = subjects.find((subject) => this.#post.verdict(subject) === 'deny');
    if (denied) return new Refusal('denied', `The owner does not let guests use ${ruleName(denied)}.`);
    if (!tasks.every((task) => this.#tasks.has(task))) return new Refusal('denied', 'That is not a task of yours.');
    if (subjects.length > 0 && this.#post.paused()) return PAUSED;
    if (this.#open.has(String(id)) || this.#cancelled.has(String(id)))
      return new Refusal('malformed', 'A request with this id has no reply yet.');
    if (this.#open.size < MAX_OPEN) return undefined;
    return new Refusal('too-fast', `${MAX_OPEN} of your requests have no reply yet. Wait for some, or cancel them.`);
  }

  async #hold(open: Open, subjects: Subject[], { definedBy }: Intent): Promise<void> {
    const { request } = open;
    const { id: requestId, method, params } = request;
    const { person, approvals } = this.#post;
    const { signal } = (open.holding = new AbortController());
    open.allowedBy = undefined;
    let answer: Answer = 'grant';
    for (const subject of subjects) {
      const print = definedBy ? await this.#definitions.printOf(subject.name, definedBy, params) : '';
      if (signal.aborted) return;
      const asking = approvals.ask({ person, method, subject, arguments: argumentsOf(request), print }, signal);
      const waits = asking instanceof Promise;
      if (waits) this.#events.note({ topic: 'waiting', text: 'Waiting for the owner to allow this.', requestId });
      answer = await asking;
      if (signal.aborted) return;
      if (waits) this.#events.note({ topic: 'resumed', text: 'No longer waiting for the owner.', requestId });
      if (answer instanceof Refusal) break;
    }
    if (this.#post.paused()) answer = PAUSED;
    open.holding = undefined;
    if (answer instanceof Refusal) {
      this.#close(open, 'refused', answer.message);
      return this.#outbox.send(answer.line(requestId));
    }
    open.allowedBy = answer;
    this.#send(request);
  }

  #send({ method, params, text }: Request): boolean {
    // A client that declares no roots would escape the owner's.
    if (method === 'initialize' && this.#post.roots.length > 0) {
      return this.#forward(withValue(text, ['params', 'capabilities', 'roots'], '{}'));
    }
    return this.#forward(params.inputResponses ? withOwnRoots(text, this.#roots) : text);
  }

  #notify({ method, params, text }: { method: string; params: JsonObject; text: string }): boolean {
    const keys = NOTIFICATIONS.get(method);
    if (!keys || strayKey(params, keys, method)) return true;
    if (method !== 'notifications/cancelled') return this.#post.allowance.others.take() > 0 || this.#forward(text);
    const open = this.#find(params.requestId);
    if (!open || this.#cancelled.size >= MAX_IDS) return true;
    this.#close(open, 'cancelled');
    if (open.holding) return true;
    this.#cancelled.add(String(open.request.id));
    return this.#forward(text);
  }

  #find(id: unknown): Open | undefined {
    return isRequestId(id) ? this.#open.get(String(id)) : undefined;
  }

  #forward(text: string): boolean {
    return this.#inner.write(Buffer.from(text));
  }

  #refuse(id: RequestId | null, refusal: Refusal, request?: Request, subject?: Subject): true {
    const { person, allowance } = this.#post;
    if (allowance.refusals.take() === 0) {
      const what = { action: request?.method ?? 'message', subject, arguments: request && argumentsOf(request) };
      this.#post.audit({ person, ...what, outcome: 'refused', detail: refusal.message });
    }
    this.#outbox.send(refusal.line(id));
    return true;
  }

  #close(open: Open, outcome: AuditEntry['outcome'], detail?: string): void {
    const { request, subject, allowedBy, at } = open;
    this.#open.delete(String(request.id));
    this.#outbox.count('held', (this.#openBytes -= request.text.length));
    open.holding?.abort();
    if (!subject) return;
    const what = { action: request.method, subject, arguments: argumentsOf(request) };
    const ms = Math.round(performance.now() - at);
    this.#post.audit({ person: this.#post.person, ...what, allowedBy, outcome, detail, ms });
  }

  /** Whole lines only, since a secret that lies across two chunks could not be masked. */
  #log(chunk: string): void {
    const text = this.#stderr + chunk;
    const end = text.lastIndexOf('\n') + 1;
    this.#stderr = text.slice(end);
    if (end > 0) this.#events.stderr(this.#post.mask(text.slice(0, end)));
  }

  #fromServerBatch(batch: Buffer): void {
    const text = batch.toString('utf8', 0, batch.length - 1);
    const lines = serverLines(text);
    const shown = this.#post.mask(lines.flatMap((line) => this.#fromServer(line) ?? []).join('\n'));
    // Most batches pass unchanged, and a large one is then not copied.
    if (shown) this.#outbox.send(shown === text ? batch : shown);

    const wait = this.#post.allowance.received.spend(batch.length + lines.length * BYTES_A_LINE);
    if (wait === 0 && batch.length < TURN_BYTES) return;
    this.#inner.pause();
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => {
      this.#resting = undefined;
      if (!this.#paused) this.#inner.resume();
    }, wait);
  }

  /** The line as the guest may see it, if at all. */
  #fromServer(line: ServerLine): string | undefined {
    const { text, fields, id, method } = line;
    if (fields.size === 0) return this.#post.example ? text : undefined;
    if (method === undefined) return this.#own.take(line) ? undefined : this.#reply(line);
    if (method === 'roots/list') return void this.#forward(rpcLine({ id, result: { roots: this.#post.roots } }));
    if (id !== undefined && this.#asked.size < MAX_IDS) this.#asked.add(id);
    if (method === 'notifications/tools/list_changed') this.#definitions.forget();
    if (method !== 'notifications/resources/updated') return text;
    return this.#shown('resource', asString(asObject(valueOf(fields.get('params'))).uri) ?? '') ? text : undefined;
  }

  #reply({ text, fields, id }: ServerLine): string | undefined {
    if (isRequestId(id)) this.#cancelled.delete(String(id));
    const open = this.#find(id);
    if (!open || open.holding) return id === null && !fields.has('result') ? text : undefined;
    const source = fields.get('result');
    const listing = listingOf(open.request.method);
    const result = fieldsOf(open.subject && source && NOTABLE.test(source) ? source : undefined);
    this.#close(open, source === undefined || result.get('isError') === 'true' ? 'error' : 'ok');
    if (listing?.kind === 'tool') this.#definitions.forget();
    if (listing) return filterList(text, listing, (name) => this.#shown(listing.kind, name));

    const type = valueOf(result.get('resultType'));
    if (type === 'input_required' && open.allowedBy === 'owner') this.#retries.expect(open.request.text, result);
    const task = (type === 'task' && result.get('taskId')) || fieldsOf(result.get('task')).get('taskId');
    if (task && this.#tasks.size < MAX_IDS) this.#tasks.add(valueOf(task));
    return text;
  }

  #shown(kind: Subject['kind'] | 'task', name: string): boolean {
    return kind === 'task'
      ? this.#tasks.has(name)
      : this.#post.verdict({ kind, server: this.#post.server, name }) !== 'deny';
  }

  #changed(status: Status): void {
    if (status.state === 'ended') {
      this.#ended = true;
      for (const open of this.#open.values()) this.#close(open, 'error', 'The connection ended first.');
      this.#own.end();
      this.#outbox.flush();
      this.#outbox.close();
      if (this.#ending) return this.#events.status({ state: 'ended', ending: this.#ending });
    }
    this.#events.status(guestStatus(status, this.#post.example, this.#post.mask));
  }
}
