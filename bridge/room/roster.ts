import { randomBytes } from 'node:crypto';
import { GangwayError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { Attendee, GuestRole, Joined, Person } from '../../shared/wire/room.ts';
import { digest, newToken } from '../access/credentials.ts';
import { Member } from './member.ts';
import type { StoredPerson } from './stored-room.ts';

const NAME_LENGTH = 40;

/** Fit for a file name, a container name or a host name. */
export const newPersonId = (): string => `g${randomBytes(5).toString('hex')}`;

/** One line with nothing invisible in it. Empty if it is no name. */
export function cleanName(name: unknown): string {
  const visible =
    typeof name === 'string' ? name.slice(0, 10 * NAME_LENGTH).replace(/[\p{Cc}\p{Cs}\p{Bidi_C}\s]+/gu, ' ') : '';
  return [...visible.trim()].slice(0, NAME_LENGTH).join('').trim();
}

/** Who is in the room, by id and by token. */
export class Roster {
  readonly #byId = new Map<string, Member>();
  readonly #byDigest = new Map<string, Member>();

  constructor(stored: StoredPerson[]) {
    for (const { digest, joinedAt, ...person } of stored) this.add(new Member(person, 'page', digest, joinedAt));
  }

  get members(): Member[] {
    return [...this.#byId.values()];
  }

  get full(): boolean {
    return this.#byId.size >= LIMITS.guests;
  }

  get(id: string): Member | undefined {
    return this.#byId.get(id);
  }

  require(id: string): Member {
    const member = this.#byId.get(id);
    if (!member) throw new GangwayError('not-found', 'That person is no longer in the room.');
    return member;
  }

  identify(token: string): Person | undefined {
    return this.#byDigest.get(digest(token))?.person;
  }

  add(member: Member): Member {
    this.#byId.set(member.person.id, member);
    if (member.digest) this.#byDigest.set(member.digest, member);
    return member;
  }

  /** Adds them, with a credential of their own. */
  enrol(person: Person & { role: GuestRole }, via: Attendee['via']): Joined {
    const token = newToken();
    this.add(new Member(person, via, digest(token)));
    return { token, person };
  }

  delete({ person, digest = '' }: Member): void {
    this.#byId.delete(person.id);
    this.#byDigest.delete(digest);
  }

  attendees(): Attendee[] {
    return this.members.map(({ person, online, joinedAt, calls, via }) => ({
      ...person,
      online,
      joinedAt,
      calls,
      via,
    }));
  }

  stored(): StoredPerson[] {
    return this.members.flatMap(({ person, via, digest, joinedAt }) =>
      via === 'page' && digest ? [{ ...person, digest, joinedAt }] : [],
    );
  }
}
