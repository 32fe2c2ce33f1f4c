// What the server can do, with no protocol in sight. Every path comes from a client, so none is trusted.
import { readFile, readdir, realpath, stat } from 'node:fs/promises';
import { isAbsolute, relative, resolve, sep } from 'node:path';

const MAX_FILE_BYTES = 1024 * 1024;

export interface Entry {
  name: string;
  type: 'file' | 'directory';
}

/** A failure whose message is safe to send: unlike Node's own errors, it names no path on this machine. */
export class PathError extends Error {}

export async function listDirectory(root: string, path: string): Promise<Entry[]> {
  const folder = await locate(root, path);
  if (folder.type !== 'directory') throw new PathError(`"${path}" is a file, not a folder. Read it instead.`);
  const entries: Entry[] = [];
  for (const name of (await readdir(folder.realPath).catch(unreadable(path))).sort()) {
    // What could not be opened, such as a link that leads outside, is not listed either.
    const found = await locate(root, resolve(folder.realPath, name)).catch(() => undefined);
    if (found) entries.push({ name, type: found.type });
  }
  return entries;
}

export async function readBytes(root: string, path: string): Promise<Buffer> {
  const file = await locate(root, path);
  if (file.type !== 'file') throw new PathError(`"${path}" is a folder, not a file. List it instead.`);
  if (file.size > MAX_FILE_BYTES) throw new PathError(`"${path}" is over 1 MiB, the most that this server reads.`);
  return readFile(file.realPath).catch(unreadable(path));
}

export async function countLines(root: string, path: string): Promise<number> {
  const lines = (await readBytes(root, path)).toString().split('\n');
  // A final newline ends the last line; it does not begin another.
  return lines.at(-1) === '' ? lines.length - 1 : lines.length;
}

/** Finds `path` under `root`, which must be a real path itself. */
async function locate(root: string, path: string): Promise<{ realPath: string; type: Entry['type']; size: number }> {
  const wanted = resolve(root, path);
  if (!isInside(root, wanted)) {
    throw new PathError(`"${path}" is outside the workspace. Give a path within it, such as "welcome.txt".`);
  }

  // A symbolic link can lead anywhere, so check again where the path really ends. One that leads
  // outside looks like a missing file: two messages would tell a client what exists out there.
  const missing = (): never => {
    throw new PathError(`There is no "${path}" in the workspace. List "." to see what there is.`);
  };
  const realPath = await realpath(wanted).catch(missing);
  if (!isInside(root, realPath)) missing();

  const info = await stat(realPath).catch(missing);
  // Reading anything else, such as a named pipe, could wait forever.
  if (!info.isFile() && !info.isDirectory()) missing();
  return { realPath, type: info.isFile() ? 'file' : 'directory', size: info.size };
}

function isInside(root: string, path: string): boolean {
  const way = relative(root, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

const unreadable =
  (path: string) =>
  (error: NodeJS.ErrnoException): never => {
    throw new PathError(`"${path}" could not be read (${error.code}). Check its permissions.`);
  };
