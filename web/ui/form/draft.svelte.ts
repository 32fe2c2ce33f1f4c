/**
 * What a control holds beyond its JSON, such as the point in "1." or a blank row. It lasts for as long as the JSON is
 * what the control last wrote; once that changes from outside, the control is read from the JSON again.
 */
export class Draft<Value> {
  #source: () => string | undefined;
  #read: (source: string | undefined) => Value;
  #kept = $state.raw<{ source: string | undefined; value: Value }>();

  readonly value: Value = $derived.by(() => {
    const source = this.#source();
    return this.#kept && this.#kept.source === source ? this.#kept.value : this.#read(source);
  });

  constructor(source: () => string | undefined, read: (source: string | undefined) => Value) {
    this.#source = source;
    this.#read = read;
    $effect(() => {
      if (this.#kept && this.#kept.source !== source()) this.#kept = undefined;
    });
  }

  /** Notes that `value` is written as `source`, and returns that. */
  keep<Source extends string | undefined>(value: Value, source: Source): Source {
    this.#kept = { source, value };
    return source;
  }
}
