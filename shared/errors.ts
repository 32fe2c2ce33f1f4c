/** A failure that Gangway foresaw. The message says what happened and what to do; the code is stable. */
export class GangwayError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
