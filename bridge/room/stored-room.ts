// What outlasts the bridge, for each config: invitations, people, grants and the audit log.

import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { StoredGrant } from '../../shared/permissions/grants.ts';
import type { GuestRole, Person } from '../../shared/wire/room.ts';
import { newToken } from '../access/credentials.ts';
import { newCode } from '../access/short-code.ts';
import { StateFile, stateDir } from '../config/state-file.ts';
import type { Shape } from '../config/stored-format.ts';

export interface StoredPerson extends Person {
  /** Of their token, which is itself never stored. */
  digest: string;
  joinedAt: number;
}

export interface Invitations {
  invitations: Record<GuestRole, string>;
  code: string;
}

export interface StoredRoom extends Invitations {
  /** Names the folder of its audit log. */
  id: string;
  usedAt: number;
  locked: boolean;
  paused: boolean;
  /** How many have ever joined, to number the next. */
  joined: number;
  people: StoredPerson[];
  grants: StoredGrant[];
}

export const PERSON = { id: 'string', name: 'string', role: 'string' } as const;
export const SUBJECT = { kind: 'string', server: 'string', name: 'string' } as const;
const ROOM: Shape = {
  id: 'string',
  usedAt: 'time',
  invitations: { guest: 'string', viewer: 'string' },
  code: 'string',
  locked: 'boolean',
  paused: 'boolean',
  joined: 'number',
  people: [{ ...PERSON, digest: 'string', joinedAt: 'time' }],
  grants: [{ ...SUBJECT, fingerprint: 'string' }],
};
const FILE: Shape = { room: ROOM, 'previous?': ROOM };

export const newInvitations = (): Invitations => ({
  invitations: { guest: newToken(), viewer: newToken() },
  code: newCode(),
});

const isToday = (at: number): boolean => new Date(at).toDateString() === new Date().toDateString();

export class RoomStore {
  /** `previous` is the room that a new one displaced, so that forgetting to reopen it does not lose it. */
  readonly #file: StateFile<{ room: StoredRoom; previous?: StoredRoom }>;
  readonly #logs: string;
  #previous?: StoredRoom;

  constructor(configKey: string) {
    this.#file = new StateFile(`rooms/${configKey}.json`, 1, FILE);
    this.#logs = join(stateDir(), 'audit', configKey);
  }

  /** The latest room that anyone is in, if sharing would not open it anyway. */
  earlier(): StoredRoom | undefined {
    const { room, previous } = this.#file.read() ?? {};
    const latest = room?.people.length ? room : (previous ?? room);
    return latest && !isToday(latest.usedAt) ? latest : undefined;
  }

  open(reopen: boolean): StoredRoom {
    const room = this.#file.read()?.room;
    const earlier = this.earlier();
    this.#previous = reopen ? undefined : earlier;
    if (reopen && earlier) return earlier;
    if (room && isToday(room.usedAt)) return room;
    const empty = { locked: false, paused: false, joined: 0, people: [], grants: [] };
    return { id: randomUUID(), usedAt: Date.now(), ...newInvitations(), ...empty };
  }

  /** The folder of the open room's audit log. The logs of rooms that can no longer be reopened are deleted. */
  logOf({ id }: StoredRoom): string {
    for (const other of existsSync(this.#logs) ? readdirSync(this.#logs) : []) {
      if (other !== id && other !== this.#previous?.id) rmSync(join(this.#logs, other), { recursive: true });
    }
    return join(this.#logs, id);
  }

  save(room: StoredRoom): void {
    this.#file.write({ room: { ...room, usedAt: Date.now() }, previous: this.#previous });
  }
}
