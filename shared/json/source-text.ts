// Reads and joins valid JSON as text, so that numbers, key order and escapes stay as their author wrote them.

export function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text[before] === '\\') before--;
    if ((at - before) % 2 === 1) return at + 1;
  }
  return text.length;
}

/** The members of a JSON object in order, repeats included, each with the source text of its value. */
export function members(text: string): [key: string, source: string][] {
  const found: [string, string][] = [];
  let depth = 0;
  let key: string | undefined;
  let valueStart = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"') {
      const end = endOfString(text, at);
      if (depth === 1 && key === undefined) {
        key = JSON.parse(text.slice(at, end)) as string;
        valueStart = text.indexOf(':', end) + 1;
      }
      at = end - 1;
    } else if (char === '{' || char === '[') {
      if (depth++ === 0 && char === '[') return [];
    } else if (char === ',' || char === '}' || char === ']') {
      if (depth === 1 && key !== undefined) {
        found.push([key, text.slice(valueStart, at).trim()]);
        key = undefined;
      }
      if (char !== ',') depth--;
    }
  }
  return found;
}

/** The source text of the value at a path of keys. Of a repeated key the last counts, as in `JSON.parse`. */
export function sourceAt(text: string, ...path: string[]): string | undefined {
  let source: string | undefined = text;
  for (const step of path) source = members(source ?? '').findLast(([key]) => key === step)?.[1];
  return source;
}

/** Writes an object from the source texts of its values. Those that are undefined are left out. */
export function objectText(entries: Iterable<readonly [key: string, source: string | undefined]>): string {
  const written = [...entries].filter(([, source]) => source !== undefined);
  return `{${written.map(([key, source]) => `${JSON.stringify(key)}:${source}`).join(',')}}`;
}

/** The object with these members set, given as source text, or removed where undefined. */
export function withMembers(text: string, changes: Record<string, string | undefined>): string {
  return objectText(new Map([...members(text), ...Object.entries(changes)]));
}

/** Valid JSON on one line. A raw line break can stand only between tokens, so nothing else changes. */
export const oneLine = (text: string): string => text.replace(/[\r\n]\s*/g, '');
