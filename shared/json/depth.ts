import { LIMITS } from '../limits.ts';

/** `JSON.parse` reads any depth, but writing a value out, copying it to a worker or storing it takes a stack. */
export function isTooDeep(value: unknown, levels: number = LIMITS.jsonDepth): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isTooDeep(inner, levels - 1));
}
