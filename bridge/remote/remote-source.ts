import { GangwayError, messageOf } from '../../shared/errors.ts';
import { oneLine } from '../../shared/json/source-text.ts';
import { KIB, LIMITS } from '../../shared/limits.ts';
import type { Ending, Note } from '../../shared/wire/channel.ts';
import type { Source, SourceEvents } from '../relay/source.ts';

const GRACE_MS = 1000;
/** About what an open exchange costs beside its text. */
const EXCHANGE_BYTES = 64 * KIB;

/** What a conversation with a server reports to. */
export interface Reader {
  receive(text: string): void;
  note(note: Note): void;
  /** Resolves once more may be read from the server. */
  flowing(): Promise<void>;
  /** The conversation can go on no longer. */
  lost(error: unknown): void;
}

export interface Conversation {
  /** Resolves when the message is done with. */
  write(text: string): Promise<void>;
  close(graceMs: number): Promise<void>;
}

function endingOf(error: unknown): Ending {
  const code = error instanceof GangwayError ? error.code : undefined;
  return { code: code === 'refused' || code === 'line-too-long' ? code : 'unreachable', message: messageOf(error) };
}

/** A conversation as a source of lines. It takes lines while `open` is still loading the code that speaks HTTP. */
export class RemoteSource implements Source {
  readonly #events: SourceEvents;
  readonly #conversation: Promise<Conversation | undefined>;
  #pause?: { over: Promise<void>; end: () => void; held: Buffer[] };
  #openBytes = 0;
  #isFull = false;
  #ended?: Promise<void>;

  constructor(open: (reader: Reader) => Promise<Conversation>, events: SourceEvents) {
    this.#events = events;
    const reader: Reader = {
      receive: (text) => this.#receive(Buffer.from(`${oneLine(text)}\n`)),
      note: (note) => void (this.#ended || events.note(note)),
      flowing: async () => this.#pause?.over,
      lost: (error) => void this.#end(endingOf(error), 0),
    };
    this.#conversation = open(reader).then(
      (conversation) => {
        if (!this.#ended) events.status({ state: 'running' });
        return conversation;
      },
      (error: unknown) => void reader.lost(error),
    );
  }

  write(line: Buffer): boolean {
    if (this.#ended) return true;
    const text = line.toString();
    const cost = line.length + EXCHANGE_BYTES;
    this.#openBytes += cost;
    void this.#conversation.then(async (conversation) => {
      if (!this.#ended) await conversation?.write(text);
      this.#openBytes -= cost;
      if (!this.#isFull || this.#ended || this.#openBytes > LIMITS.lineBytes) return;
      this.#isFull = false;
      this.#events.drain();
    });
    this.#isFull ||= this.#openBytes > LIMITS.lineBytes;
    return !this.#isFull;
  }

  pause(): void {
    if (this.#pause || this.#ended) return;
    let end = (): void => {};
    const over = new Promise<void>((resolve) => (end = resolve));
    this.#pause = { over, end, held: [] };
  }

  resume(): void {
    const pause = this.#pause;
    this.#pause = undefined;
    if (pause?.held.length) this.#events.lines(Buffer.concat(pause.held));
    pause?.end();
  }

  stop(graceMs = GRACE_MS): Promise<void> {
    return this.#end({ code: 'stopped', message: 'The connection was closed.' }, graceMs);
  }

  #receive(line: Buffer): void {
    if (this.#ended) return;
    if (this.#pause) this.#pause.held.push(line);
    else this.#events.lines(line);
  }

  #end(ending: Ending, graceMs: number): Promise<void> {
    return (this.#ended ??= this.#conversation.then(async (conversation) => {
      this.resume();
      await conversation?.close(Math.min(graceMs, GRACE_MS));
      this.#events.status({ state: 'ended', ending });
    }));
  }
}
