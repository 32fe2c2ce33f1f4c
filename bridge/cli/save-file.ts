import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { GangwayError, messageOf } from '../../shared/errors.ts';
import { replaceFile } from '../config/replace-file.ts';

/** Writes a file that the command line names, whole or not at all, and makes its folder. */
export function saveFile(path: string, text: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    replaceFile(path, text);
  } catch (error) {
    throw new GangwayError('storage', `Cannot save ${path}: ${messageOf(error)}. What it held is unchanged.`);
  }
}
