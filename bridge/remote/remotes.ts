import type { Person } from '../../shared/wire/room.ts';
import type { RemoteLaunch } from '../config/launch.ts';
import type { Bridge } from '../http/bridge.ts';
import { endedSource, type OpenSource } from '../relay/source.ts';

/** The remote servers of one bridge or terminal command. */
export class Remotes {
  open(_name: string, _launch: RemoteLaunch, _person: Person, _maxLineBytes: number): OpenSource {
    return (events) => endedSource({ code: 'unreachable', message: 'Remote servers are not supported.' }, events);
  }

  /** Tokens that must be masked beside the config's secrets. */
  secrets(): string[] {
    return [];
  }

  /** Adds sign-in to a serving bridge. A terminal command never calls it. */
  serve(_bridge: Bridge): void {}
}
