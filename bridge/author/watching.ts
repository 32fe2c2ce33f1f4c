import { relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../shared/errors.ts';
import type { WatchState } from '../../shared/wire/author.ts';
import { say } from '../cli/terminal-host.ts';
import { expandServer, NOBODY } from '../config/expansion.ts';
import type { Bridge } from '../http/bridge.ts';
import { FileWatch } from './file-watch.ts';
import type { Pattern } from './watched-paths.ts';

const NAMED_FILES = 5;

interface Watched {
  patterns: Pattern[];
  state: WatchState;
  files?: FileWatch;
}

/** Restarts the owner's processes of a server when its files change. Guests keep theirs, and so their running calls. */
export class Watching {
  readonly #bridge: Bridge;
  readonly #flagGlobs: string[];
  readonly #watched = new Map<string, Watched>();

  constructor(bridge: Bridge, flagGlobs: string[]) {
    this.#bridge = bridge;
    this.#flagGlobs = flagGlobs;
  }

  get states(): WatchState[] {
    return [...this.#watched.values()].map(({ state }) => state);
  }

  /** Follows the servers' configs. Resolves once every change from now on will be seen. */
  async update(): Promise<void> {
    const names = new Set([...this.#watched.keys(), ...this.#bridge.registry.names()]);
    const starting = [...names].map((server) => {
      const patterns = this.#patternsOf(server);
      if (isDeepStrictEqual(patterns, this.#watched.get(server)?.patterns ?? [])) return undefined;
      this.#watched.get(server)?.files?.close();
      this.#watched.delete(server);
      return patterns.length ? this.#start(server, patterns) : undefined;
    });
    this.#tell();
    await Promise.all(starting);
  }

  #patternsOf(name: string): Pattern[] {
    const server = this.#bridge.registry.get(name);
    if (!server?.config.watch || server.config.disabled) return [];
    const { launch } = expandServer(server, NOBODY);
    const folder = server.config.cwd && launch.transport === 'stdio' ? launch.cwd : server.folder;
    return server.config.watch.map((glob) => ({
      glob: glob.replace(/^(!?)\$\{workspaceFolder\}/, (_, not: string) => not + server.folder),
      folder: this.#flagGlobs.includes(glob) ? process.cwd() : folder,
    }));
  }

  #start(server: string, patterns: Pattern[]): Promise<void> {
    const globs = patterns.map(({ glob }) => glob);
    const watched: Watched = { patterns, state: { server, globs } };
    this.#watched.set(server, watched);
    const shown = (files: string[]): string[] =>
      files.slice(0, NAMED_FILES).map((file) => relative(patterns[0]?.folder ?? '', file));
    const report = (problem: string | undefined): void => {
      if (problem === watched.state.problem) return;
      watched.state.problem = problem;
      if (problem) say(`Warning: ${server}: ${problem}`);
      this.#tell();
    };
    return new Promise((resolve) => {
      const failed = (message: string): void => (report(`Not all of its files are watched: ${message}`), resolve());
      try {
        watched.files = new FileWatch(patterns, {
          ready: (files) => {
            watched.state.files = files;
            if (!files) report(`No file matches ${globs.join(', ')} in ${patterns[0]?.folder} yet.`);
            this.#tell();
            resolve();
          },
          changed: (files) => this.#restart(server, shown(files)),
          looping(files) {
            const [file] = shown(files);
            report(
              file &&
                `${file} changes with every restart, so it is ignored for now. If the server writes it, add "!${file}" to "watch".`,
            );
          },
          failed,
        });
      } catch (error) {
        failed(messageOf(error));
      }
    });
  }

  #restart(server: string, files: string[]): void {
    const { control, channels } = this.#bridge;
    control.emit('watch.changed', { server, files }, ['owner']);
    channels.restart((key) => key.server === server && key.person.role === 'owner');
  }

  #tell(): void {
    this.#bridge.control.emit('watch.state', this.states, ['owner']);
  }
}
