import { statSync } from 'node:fs';
import { join } from 'node:path';
import { watch, type FSWatcher } from 'chokidar';
import { messageOf } from '../../shared/errors.ts';
import { WatchedPaths, type Pattern } from './watched-paths.ts';

/** One save is several events, and "save all" is several files. */
const QUIET_MS = 20;
/** chokidar drops a file's changes for 50 ms after one that it reports. */
const SECOND_LOOK_MS = 80;
/** A file that causes this many restarts in a row, each this soon after the last, is being written by the server. */
const LOOP_LENGTH = 10;
const LOOP_GAP_MS = 3000;

export interface FileWatchEvents {
  ready(files: number): void;
  changed(files: string[]): void;
  /** These files are ignored until they have been left alone for a while. None, once that is over. */
  looping(files: string[]): void;
  failed(message: string): void;
}

function stamp(file: string): string {
  try {
    const { mtimeMs, size } = statSync(file);
    return `${mtimeMs} ${size}`;
  } catch {
    return 'gone';
  }
}

/** Reports each burst of changes to the files that some globs name, once it is over. */
export class FileWatch {
  readonly #paths: WatchedPaths;
  readonly #events: FileWatchEvents;
  readonly #burst = new Set<string>();
  /** Each file as it was when first seen or last reported, and how many reports in a row it has been in. */
  readonly #known = new Map<string, { stamp: string; at: number; streak: number }>();
  #watcher: FSWatcher;
  #quiet?: NodeJS.Timeout;
  #phase: 'finding' | 'watching' | 'closed' = 'finding';

  constructor(patterns: Pattern[], events: FileWatchEvents) {
    this.#paths = new WatchedPaths(patterns);
    this.#events = events;
    this.#watcher = this.#open();
  }

  close(): void {
    this.#phase = 'closed';
    clearTimeout(this.#quiet);
    void this.#watcher.close();
  }

  #open(): FSWatcher {
    const paths = this.#paths;
    const folders = new Set<string>();
    const watcher = watch(paths.starts, {
      // It would hold back a removal for 100 ms. The quiet time does that job.
      atomic: false,
      ignorePermissionErrors: true,
      ignored(path, stats) {
        // It asks without stats first, and a link may lead to either kind.
        if (!stats || stats.isSymbolicLink()) return !paths.hasFile(path) && !paths.hasFolder(path);
        return stats.isDirectory() ? !paths.hasFolder(path) : !paths.hasFile(path);
      },
    });
    watcher.on('all', (event, path) => {
      if (event === 'addDir') folders.add(path);
      if (event.endsWith('Dir') || !paths.hasFile(path)) return;
      if (this.#phase === 'finding') this.#known.set(path, { stamp: stamp(path), at: 0, streak: 0 });
      else this.#touch(path);
    });
    // If a build removes a folder and makes it again at once, chokidar goes on watching the old one.
    watcher.on('raw', (event, name, details) => {
      const { watchedPath = '' } = details as { watchedPath?: string };
      if (event !== 'rename' || !folders.has(join(watchedPath, name ?? ''))) return;
      void watcher.close();
      this.#watcher = this.#open();
    });
    watcher.once('ready', () => {
      if (this.#phase !== 'finding') return [...this.#known.keys()].forEach((file) => this.#touch(file));
      this.#phase = 'watching';
      this.#events.ready(this.#known.size);
    });
    return watcher.on('error', (error) => this.#events.failed(messageOf(error)));
  }

  #touch(file: string): void {
    if (this.#phase === 'closed' || this.#known.get(file)?.stamp === stamp(file)) return;
    this.#burst.add(file);
    clearTimeout(this.#quiet);
    this.#quiet = setTimeout(() => this.#report(), QUIET_MS);
  }

  #report(): void {
    const at = Date.now();
    const files = [...this.#burst];
    this.#burst.clear();
    const looping = files.filter((file) => {
      const last = this.#known.get(file);
      const streak = last && at - last.at < LOOP_GAP_MS ? last.streak + 1 : 1;
      this.#known.set(file, { stamp: stamp(file), at, streak });
      return streak > LOOP_LENGTH;
    });
    this.#events.looping(looping);
    if (looping.length < files.length) this.#events.changed(files);
    setTimeout(() => files.forEach((file) => this.#touch(file)), SECOND_LOOK_MS);
  }
}
