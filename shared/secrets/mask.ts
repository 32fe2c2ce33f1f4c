/** Stands where a secret was. It needs no escaping in JSON. */
export const MASK = '[secret]';

/** A shorter value would match ordinary words. */
export const MIN_SECRET_LENGTH = 8;

type Span = [start: number, end: number];

const hex = (char: string): string => char.charCodeAt(0).toString(16).padStart(4, '0');
const escapeJson = (text: string): string => JSON.stringify(text).slice(1, -1);
const escapeAscii = (text: string): string => escapeJson(text).replace(/[^ -~]/g, (char) => `\\u${hex(char)}`);

/** How JSON writers spell a string: JavaScript, Python, PHP, Go and .NET. */
const JSON_SPELLINGS: ((text: string) => string)[] = [
  escapeJson,
  escapeAscii,
  (text) => escapeAscii(text).replaceAll('/', '\\/'),
  (text) => escapeJson(text).replace(/[<>&\u2028\u2029]/g, (char) => `\\u${hex(char)}`),
  (text) =>
    text.replace(/[^ -~]|["&'+<>`\\]/g, (char) =>
      '\\\b\f\n\r\t'.includes(char) ? escapeJson(char) : `\\u${hex(char).toUpperCase()}`,
    ),
];

function spellings(secret: string): string[] {
  const form = new URLSearchParams({ v: secret }).toString().slice('v='.length);
  // The round trip replaces a lone surrogate, on which encodeURIComponent throws.
  const component = encodeURIComponent(decodeURIComponent(form.replaceAll('+', '%20')));
  const strict = component.replace(/[!'()*]/g, (char) => `%${hex(char).slice(2).toUpperCase()}`);
  const escaped = (texts: string[]): string[] => texts.flatMap((text) => JSON_SPELLINGS.map((spell) => spell(text)));
  const once = escaped([secret]);
  return [secret, form, component, strict, strict.replaceAll('%2F', '/'), ...once, ...escaped(once)];
}

/** Finds where any needle lies, in one pass, with overlaps joined so that no part of a secret is left. */
function createFinder(needles: string[]): (text: string) => Span[] {
  const byStart = new Map<string, string[]>();
  for (const needle of needles.toSorted((a, b) => b.length - a.length)) {
    const start = needle.slice(0, MIN_SECRET_LENGTH);
    if (!byStart.get(start)?.push(needle)) byStart.set(start, [needle]);
  }
  const escape = (start: string): string => start.replace(/\W/g, (char) => `\\u${hex(char)}`);
  const starts = new RegExp([...byStart.keys()].map(escape).join('|'), 'g');
  return (text) => {
    const spans: Span[] = [];
    for (let match; (match = starts.exec(text)); starts.lastIndex = match.index + 1) {
      const at = match.index;
      const needle = byStart.get(match[0])?.find((candidate) => text.startsWith(candidate, at));
      const last = spans.at(-1);
      if (needle && last && at <= last[1]) last[1] = Math.max(last[1], at + needle.length);
      else if (needle) spans.push([at, at + needle.length]);
    }
    return spans;
  };
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

const PUNCTUATION = '{}[]:," \t\r\n';

/** Masks whole escapes and whole numbers, and never punctuation, so that the text stays JSON. */
function maskJson(text: string, spans: Span[]): string {
  let result = '';
  let copied = 0;
  let inString = false;
  let at = 0;
  for (const [start, stop] of spans) {
    for (let end; at < stop; at = end) {
      const char = text.charAt(at);
      end = at + 1;
      if (char === '"') inString = !inString;
      if (inString ? char === '"' : PUNCTUATION.includes(char)) continue;
      if (char === '\\') end += text[end] === 'u' ? 5 : 1;
      else if (!inString) while (!PUNCTUATION.includes(text.charAt(end))) end++;
      if (end <= start) continue;
      if (at > copied || !result) result += text.slice(copied, at) + (inString ? MASK : `"${MASK}"`);
      copied = end;
    }
  }
  return result + text.slice(copied);
}

/** Hides each secret, raw, JSON-escaped once or twice, or URL-encoded. JSON, or lines of it, stays valid. */
export function createMask(secrets: string[]): (text: string) => string {
  const needles = [...new Set(secrets.filter(({ length }) => length >= MIN_SECRET_LENGTH).flatMap(spellings))];
  if (needles.length === 0) return (text) => text;
  const findSpans = createFinder(needles);
  return (text) => {
    const spans = findSpans(text);
    if (spans.length === 0) return text;
    if (isJson(text) || text.split('\n').every((line) => !line.trim() || isJson(line))) return maskJson(text, spans);
    const kept = spans.map(([start], index) => text.slice(spans[index - 1]?.[1] ?? 0, start));
    return [...kept, text.slice(spans.at(-1)?.[1])].join(MASK);
  };
}
