const NEWLINE = 0x0a;

/** Gathers bytes into batches of whole lines, and copies each byte at most once. */
export class Framer {
  readonly #maxLineBytes: number;
  #held: Buffer[] = [];
  #heldBytes = 0;

  /** The limit must exceed the size of a chunk, since lines that lie within one chunk are not measured. */
  constructor(maxLineBytes: number) {
    this.#maxLineBytes = maxLineBytes;
  }

  /** The size of the line that has no end yet. */
  get heldBytes(): number {
    return this.#heldBytes;
  }

  /** The lines that this chunk completes, if any. */
  push(chunk: Buffer): Buffer | 'too-long' | undefined {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (this.#heldBytes + (end ? chunk.indexOf(NEWLINE) : chunk.length) > this.#maxLineBytes) {
      this.#release();
      return 'too-long';
    }
    const whole = chunk.subarray(0, end);
    const batch = end === 0 ? undefined : this.#heldBytes ? Buffer.concat([...this.#release(), whole]) : whole;
    if (end < chunk.length) {
      this.#held.push(chunk.subarray(end));
      this.#heldBytes += chunk.length - end;
    }
    return batch;
  }

  /** The start of the line that has no end yet. */
  peek(maxBytes: number): Buffer {
    return Buffer.concat(this.#held, Math.min(maxBytes, this.#heldBytes));
  }

  #release(): Buffer[] {
    this.#heldBytes = 0;
    return this.#held.splice(0);
  }
}
