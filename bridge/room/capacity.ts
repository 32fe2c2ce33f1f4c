import { readFileSync } from 'node:fs';
import { freemem, totalmem } from 'node:os';
import { MIB } from '../../shared/limits.ts';

/** What a process is taken to need, and what is left for the rest of the machine. */
const SEAT_BYTES = 64 * MIB;
const RESERVE_BYTES = 384 * MIB;
const FEWEST_SEATS = 4;

/** A container counts its file cache as used, though the kernel gives that up on demand. */
function containerCache(): number {
  try {
    const counts = readFileSync('/sys/fs/cgroup/memory.stat', 'utf8').matchAll(/^(?:in)?active_file (\d+)/gm);
    return [...counts].reduce((sum, [, bytes]) => sum + Number(bytes), 0);
  } catch {
    return Infinity;
  }
}

function freeBytes(running: number): number {
  // macOS counts its caches as used too, and does not say how large they are.
  if (process.platform === 'darwin') return totalmem() / 2 - running * SEAT_BYTES;
  return Math.min(freemem(), process.availableMemory() + containerCache());
}

/** How many of the guests' processes there is room for, with those that run. */
export function capacityFromMemory(running: number): number {
  return Math.max(FEWEST_SEATS, running + Math.floor((freeBytes(running) - RESERVE_BYTES) / SEAT_BYTES));
}
