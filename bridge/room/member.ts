import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import type { Attendee, Person } from '../../shared/wire/room.ts';
import { Allowance } from './allowance.ts';
import type { Budget } from '../access/budget.ts';

const MAX_SOCKETS = 64;
const POLICY_VIOLATION = 1008;
/** How long a socket that is sent away may take to agree. */
const CLOSING_MS = 1000;

/** Someone in the room, and their sockets. */
export class Member {
  /** The one object that the gate hands out for them, so that a new name or role holds everywhere at once. */
  readonly person: Person;
  readonly via: Attendee['via'];
  readonly joinedAt: number;
  readonly digest: string | undefined;
  readonly allowance = new Allowance();
  /** Each with whether it leads to a server. */
  readonly #sockets = new Map<WebSocket, boolean>();
  calls = 0;
  seenAt = Date.now();

  constructor(person: Person, via: Attendee['via'], digest?: string, joinedAt: number = Date.now()) {
    this.person = person;
    this.via = via;
    this.digest = digest;
    this.joinedAt = joinedAt;
  }

  get online(): boolean {
    return this.#sockets.size > 0;
  }

  /** Reads the socket no faster than their allowance, and counts what it holds against the guests' memory. */
  attach(socket: WebSocket, stream: Duplex, toServer: boolean, budget: Budget): boolean {
    if (this.#sockets.size >= MAX_SOCKETS) {
      sendAway(socket, POLICY_VIOLATION, `A guest may have ${MAX_SOCKETS} sockets open. Close some.`);
      return false;
    }
    const account = budget.open(() => socket.terminate());
    let unfinished = 0;
    let resume: NodeJS.Timeout | undefined;
    const slow = (waitMs: number): void => {
      if (waitMs === 0) return;
      socket.pause();
      clearTimeout(resume);
      resume = setTimeout(() => socket.resume(), waitMs);
    };
    stream.on('data', ({ length }: Buffer) => {
      account.set((unfinished += length) + socket.bufferedAmount);
      slow(this.allowance.bytes.spend(length));
    });
    for (const frame of ['message', 'ping', 'pong']) {
      socket.on(frame, () => {
        if (frame === 'message') account.set((unfinished = 0));
        slow(this.allowance.frames.spend(1));
      });
    }
    socket.on('close', () => {
      clearTimeout(resume);
      account.close();
      this.#sockets.delete(socket);
      this.seenAt = Date.now();
    });
    this.#sockets.set(socket, toServer);
    return true;
  }

  disconnect(code: number, reason: string, which: 'all' | 'servers' = 'all'): void {
    for (const [socket, toServer] of this.#sockets) if (toServer || which === 'all') sendAway(socket, code, reason);
  }
}

/** A client that ignores the close frame could go on sending, so it is no longer heard. */
function sendAway(socket: WebSocket, code: number, reason: string): void {
  socket.removeAllListeners('message').close(code, reason);
  setTimeout(() => socket.terminate(), CLOSING_MS).unref();
}
