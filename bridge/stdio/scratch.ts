import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Who } from '../config/expansion.ts';
import { tellWatchdog } from './watchdog.ts';

let root: string | undefined;

/** A person's own folder, made on first use. It lasts as long as the bridge. */
function scratchFolder(personId: string): string {
  if (!root) {
    root = mkdtempSync(join(tmpdir(), 'gangway-'));
    tellWatchdog('d', root);
  }
  const folder = join(root, personId);
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** What `${guest.id}` and `${guest.dir}` stand for. */
export const whoIs = (id: string): Who => ({ id, dir: () => scratchFolder(id) });

/** Removes one person's folder, or with no argument everyone's. */
export function removeScratch(personId = ''): void {
  if (root) rmSync(join(root, personId), { recursive: true, force: true, maxRetries: 3 });
}
