import { expect } from 'vitest';
import { server, venue } from './room.js';

export const WITNESS = { mcpServers: { w: server('witness') } };
export const OPEN = { permissions: { guests: { allow: ['*'] } } };

/** A shared bridge that is stopped when the test ends. */
export async function openRoom(config: any, ...flags: string[]) {
  const place = venue(config);
  const bridge = await place.start(['--share', ...flags]);
  return {
    ...bridge,
    place,
    owner: () => bridge.control(bridge.token),
    /** Someone who opened the guests' link. */
    enter: (name?: string) => bridge.join({ invitation: bridge.guestToken, name }),
    /** An outside client that is a guest of its own. */
    guest: (name = 'w') => bridge.plain(name, bridge.guestToken),
  };
}

export const reasonOf = async (reply: Promise<any>) => (await reply).error?.data?.reason;

/** Waits until this many requests are held. */
export async function held(owner: any, count: number) {
  await expect.poll(() => owner.last['room.held']).toHaveLength(count);
  return owner.last['room.held'];
}

export async function answerAll(owner: any, count: number, answer: string) {
  await owner.ask('room.answer', { ids: (await held(owner, count)).map(({ id }) => id), answer });
  await held(owner, 0);
}
