import type { WebSocket } from 'ws';
import { LIMITS } from '../../shared/limits.ts';
import { CLOSE } from '../../shared/wire/channel.ts';
import type { Person } from '../../shared/wire/room.ts';
import { serveChannel } from './channel-socket.ts';
import { Channel } from './channel.ts';
import type { OpenSource } from './source.ts';

/** Whose channel it is. `client` tells one browser of a person from another. */
export interface ChannelKey {
  person: Person;
  client: string;
  server: string;
}

interface Kept extends ChannelKey {
  channel: Channel;
  expiry?: NodeJS.Timeout;
}

/** The channels of all pages. One with no socket is kept for a while, so that its page can come back. */
export class Channels {
  readonly #kept = new Map<string, Kept>();

  /** Resumes after output `after` if `channelId` still names this key's channel, and else replays what is kept. */
  serve(socket: WebSocket, key: ChannelKey, open: OpenSource, channelId: string | null, after: number): void {
    const name = JSON.stringify([key.person.id, key.client, key.server]);
    const kept = this.#kept.get(name) ?? { ...key, channel: new Channel(open) };
    this.#kept.set(name, kept);
    clearTimeout(kept.expiry);
    serveChannel(socket, kept.channel, channelId === kept.channel.id ? after : 0);
    socket.on('close', () => {
      if (kept.channel.attached) return;
      clearTimeout(kept.expiry);
      kept.expiry = setTimeout(() => void this.close((other) => other === kept), LIMITS.detachedMs).unref();
    });
  }

  /** Starts a new run on each channel that matches. */
  restart(matches: (key: ChannelKey) => boolean): void {
    for (const kept of this.#kept.values()) if (matches(kept)) void kept.channel.start();
  }

  async close(matches: (key: ChannelKey) => boolean, code: number = CLOSE.gone): Promise<void> {
    const closing = [...this.#kept].filter(([, kept]) => matches(kept));
    for (const [name] of closing) this.#kept.delete(name);
    await Promise.all(closing.map(([, kept]) => kept.channel.close(code)));
  }
}
