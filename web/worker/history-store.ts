import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import type { Call } from '../../shared/calls/call.ts';
import type { Checkpoint } from '../../shared/host/hosted-server.ts';
import type { Store } from '../../shared/host/journal.ts';
import { KIB, LIMITS } from '../../shared/limits.ts';
import { callLine, isRecordable } from '../../shared/recording/format.ts';
import { callMatcher, outlineOf, type Outline } from '../../shared/recording/outline.ts';

/** The format's version. A change to `Call` or `Checkpoint` that old records do not fit needs a step in `upgrade`. */
const VERSION = 1;
/** A longer reply is stored apart, so that opening the page does not read it. */
const INLINE_LENGTH = 64 * KIB;

type Key = [scope: string, id: string];

interface Schema extends DBSchema {
  calls: { key: Key; value: Call };
  replies: { key: Key; value: string };
  checkpoints: { key: Key; value: Checkpoint };
  totals: { key: string; value: { calls: number; bytes: number } };
}

export type Database = IDBPDatabase<Schema>;

export const openDatabase = async (): Promise<Database> =>
  openDB<Schema>('gangway', VERSION, {
    upgrade(database) {
      for (const name of ['calls', 'replies', 'checkpoints', 'totals'] as const) database.createObjectStore(name);
    },
  });

export interface HistoryQuery {
  /** Only calls older than the one with this id. */
  before?: string;
  /** Looked for in the server, name, arguments and outcome, in any letter case. */
  search?: string;
  limit: number;
}

const sizeOf = ({ params, replyLength = 0 }: Call): number => params.length + replyLength;

/** One person's ended calls and channel checkpoints for one config, in IndexedDB. */
export class HistoryStore implements Store {
  readonly #database: Promise<Database>;
  readonly #scope: string;

  constructor(database: Promise<Database>, scope: string) {
    this.#database = database;
    this.#scope = scope;
  }

  /** Both in one transaction, so that no call is in neither. */
  async load(limit: number): Promise<{ calls: Call[]; checkpoints: Map<string, Checkpoint> }> {
    const transaction = (await this.#database).transaction(['calls', 'checkpoints']);
    const checkpoints = transaction.objectStore('checkpoints');
    const [names, values, ids] = await Promise.all([
      checkpoints.getAllKeys(this.#range()),
      checkpoints.getAll(this.#range()),
      transaction.objectStore('calls').getAllKeys(this.#range()),
    ]);
    const from = ids.at(-limit)?.[1];
    const calls = ids.length ? await transaction.objectStore('calls').getAll(this.#range(from)) : [];
    return { calls, checkpoints: new Map(values.map((value, at) => [names[at]?.[1] ?? '', value])) };
  }

  async save(ended: Call[], checkpoints: Map<string, Checkpoint | undefined>): Promise<void> {
    const transaction = (await this.#database).transaction(['calls', 'replies', 'checkpoints', 'totals'], 'readwrite');
    const [calls, replies] = [transaction.objectStore('calls'), transaction.objectStore('replies')];

    // A failed write fails the transaction, and that is the one error reported.
    const write = (request: Promise<unknown>): void => void request.catch(() => {});
    for (const [name, checkpoint] of checkpoints) {
      const store = transaction.objectStore('checkpoints');
      write(checkpoint ? store.put(checkpoint, [this.#scope, name]) : store.delete([this.#scope, name]));
    }
    for (const call of ended) {
      const apart = call.reply !== undefined && call.reply.length > INLINE_LENGTH;
      if (apart) write(replies.put(call.reply ?? '', [this.#scope, call.id]));
      write(calls.put(apart ? { ...call, reply: undefined } : call, [this.#scope, call.id]));
    }
    const evict = async (): Promise<void> => {
      const totals = (await transaction.objectStore('totals').get(this.#scope)) ?? { calls: 0, bytes: 0 };
      totals.calls += ended.length;
      for (const call of ended) totals.bytes += sizeOf(call);
      while (totals.calls > LIMITS.historyCalls || totals.bytes > LIMITS.historyBytes) {
        const oldest = await calls.get(this.#range());
        if (!oldest) break;
        for (const store of [calls, replies]) write(store.delete([this.#scope, oldest.id]));
        totals.calls--;
        totals.bytes -= sizeOf(oldest);
      }
      await transaction.objectStore('totals').put(totals, this.#scope);
    };

    await Promise.all([transaction.done, ended.length && evict()]);
  }

  /** Newest first. */
  async query({ before, search = '', limit }: HistoryQuery): Promise<Call[]> {
    const found: Call[] = [];
    for await (const block of this.#matching(search, before)) if (found.push(...block) >= limit) break;
    return found.slice(0, limit);
  }

  /** Of all the matching calls that a recording can hold. Newest first. */
  async outlines(search: string): Promise<Outline[]> {
    const found: Outline[] = [];
    for await (const block of this.#matching(search)) found.push(...block.filter(isRecordable).map(outlineOf));
    return found;
  }

  /** A recording's lines for the first `count` of these calls, oldest first. It stops at about `length`. */
  async lines(ids: string[], length: number): Promise<{ text: string; count: number }> {
    const block = await (await this.#database).getAll('calls', this.#range(ids[0]), ids.length);
    if (!block.length || block[0]?.id !== ids[0])
      throw new Error('A chosen call has left the history meanwhile. Choose the calls again.');
    const lines: string[] = [];
    for (const call of block) {
      if (call.id !== ids[lines.length]) continue;
      const line = callLine(await this.#withReply(call));
      lines.push(line);
      if ((length -= line.length) <= 0) break;
    }
    return { text: lines.join('\n'), count: lines.length };
  }

  /** With its reply, however long. */
  async get(id: string): Promise<Call | undefined> {
    const call = await (await this.#database).get('calls', [this.#scope, id]);
    return call && this.#withReply(call);
  }

  async clear(): Promise<void> {
    const database = await this.#database;
    const range = this.#range();
    await Promise.all([
      database.delete('calls', range),
      database.delete('replies', range),
      database.delete('totals', this.#scope),
    ]);
  }

  async #withReply(call: Call): Promise<Call> {
    if (!call.replyLength || call.reply) return call;
    return { ...call, reply: await (await this.#database).get('replies', [this.#scope, call.id]) };
  }

  /** Newest first. Read in blocks, since a cursor costs a round trip for each record. */
  async *#matching(search: string, before?: string): AsyncGenerator<Call[]> {
    const store = (await this.#database).transaction('calls').store;
    const ids = await store.getAllKeys(this.#range(undefined, before));
    for (let end = ids.length; end > 0; end -= 500) {
      const block = await store.getAll(IDBKeyRange.bound(ids[Math.max(0, end - 500)], ids[end - 1]));
      yield block.filter(callMatcher(search)).reverse();
    }
  }

  #range(from = '', before = '\uffff'): IDBKeyRange {
    return IDBKeyRange.bound([this.#scope, from], [this.#scope, before], false, true);
  }
}
