import { runInNewContext } from 'node:vm';
import type { Json } from '../../shared/json/json.ts';

const CHECK_MS = 3000;

/** Where structured output departs from its schema. A server's pattern that runs away is cut short. */
export async function schemaWarnings(schema: Json, output: Json | undefined): Promise<string[]> {
  if (output === undefined) return ['The tool has an outputSchema, and its result has no structuredContent.'];
  const { validate } = await import('../../shared/schema/validate.ts');
  const check = (): string[] =>
    validate(schema, output).map(
      ({ path, message }) => `The output does not fit its schema at /${path.join('/')}: ${message}`,
    );
  try {
    return runInNewContext('check()', { check }, { timeout: CHECK_MS }) as string[];
  } catch {
    return [`The output was not checked against its schema, since that took over ${CHECK_MS / 1000} s.`];
  }
}
