// Varied inputs for the section `scale`: several scripts, escapes, integers past 2^53, and rows that differ in shape.

const SEED = Number(process.env.SEED ?? 1);
let state = SEED;

/** Starts the sequence again, so that each interface gets the same input. */
export const reseed = () => void (state = SEED);

const below = (limit) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
const oneOf = (choices) => choices[below(choices.length)];
export const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

const NOUNS = 'order invoice branch ticket sensor parcel album region tenant quota'.split(' ');
const VERBS = 'get list find update archive merge'.split(' ');
const ODD = ['Größe', 'naïve', '東京', 'привет', 'مرحبا', '🦦', '"quoted"', 'C:\\temp', 'a\tb', '<b>', '3.14'];

export const words = (most) => times(1 + below(most), () => oneOf(below(4) ? NOUNS : ODD)).join(' ');
const nameAt = (at) => `${oneOf(VERBS)}_${oneOf(NOUNS)}_${at}`;

/** About `kib` KiB of UTF-8. */
export const prose = (kib) => times(kib * 12, () => words(23)).join('\n');
export const markdown = (kib) =>
  times(kib * 4, (at) => `## Part ${at}\n\n**${oneOf(NOUNS)}** ${words(40)}\n\n- \`${words(3)}\`\n- ${words(20)}`).join(
    '\n\n',
  );

/** `toJson` writes it as a number. */
const bigInteger = () => `#9${1e8 + below(9e8)}${1e8 + below(9e8)}#`;
export const toJson = (value) => JSON.stringify(value).replace(/"#(\d+)#"/g, '$1');

export const record = (at) => ({
  id: below(3) ? at : bigInteger(),
  name: words(4),
  score: below(1e6) / 97,
  ...oneOf([{}, { ok: null }, { tags: times(below(4), () => words(1)) }, { owner: { id: bigInteger(), at } }]),
  ...(below(8) === 0 && { [oneOf(NOUNS)]: words(12) }),
});

/** A valid bitmap of noise, in base64. */
export function bitmap(kib) {
  const bytes = Buffer.from(Uint8Array.from({ length: 54 + kib * 1024 }, () => below(256)));
  bytes.fill(0, 0, 54).write('BM');
  const header = { 2: bytes.length, 10: 54, 14: 40, 18: 256, 22: kib, 26: (32 << 16) | 1 };
  for (const [offset, value] of Object.entries(header)) bytes.writeUInt32LE(value, Number(offset));
  return bytes.toString('base64');
}

export const text = (value) => ({ type: 'text', text: value });
export const image = (kib) => ({ type: 'image', mimeType: 'image/bmp', data: bitmap(kib) });
export const resource = (at) => ({
  uri: `file:///${oneOf(NOUNS)}/${encodeURIComponent(words(2))}-${at}`,
  name: `${words(3)} ${at}`,
  ...oneOf([{}, { mimeType: 'text/plain', size: below(1e6) }, { description: words(20) }]),
});
export const part = (at) =>
  oneOf([
    () => text(words(40)),
    () => text(markdown(1)),
    () => text(toJson(times(5, record))),
    () => image(1),
    () => ({ type: 'resource_link', ...resource(at) }),
    () => ({ type: 'resource', resource: { uri: resource(at).uri, text: words(40) } }),
  ])();
export const message = (at) => ({ role: at % 2 ? 'assistant' : 'user', content: text(words(60)) });

const FLAT_FIELDS = [
  () => ({ type: 'string', maxLength: 100 + below(100) }),
  () => ({ type: 'string', format: oneOf(['date', 'email', 'uri']) }),
  () => ({ type: 'string', enum: times(2 + below(8), nameAt) }),
  () => ({ type: 'integer', minimum: 0, default: below(50) }),
  () => ({ type: 'boolean' }),
];
const NESTED_FIELDS = [
  () => ({ type: 'integer', maximum: bigInteger() }),
  () => ({ anyOf: [{ type: 'string', pattern: '^[a-z]+$' }, { type: 'null' }], default: null }),
  () => ({ type: 'array', items: oneOf(FLAT_FIELDS)() }),
  () => flatSchema(1 + below(4)),
  () => ({ $ref: '#/$defs/filter' }),
];
const schemaOf = (count, kinds) => ({
  type: 'object',
  properties: Object.fromEntries(times(count, (at) => [nameAt(at), { ...oneOf(kinds)(), description: words(14) }])),
});

/** What an elicitation may ask for. */
export const flatSchema = (count) => schemaOf(count, FLAT_FIELDS);
export const schema = (count) => ({
  ...schemaOf(count, [...FLAT_FIELDS, ...NESTED_FIELDS]),
  $defs: { filter: flatSchema(2) },
});

export const tool = (at) => ({
  name: nameAt(at),
  description: words(60),
  inputSchema: schema(below(9)),
  ...oneOf([{}, { title: words(3), annotations: { readOnlyHint: true } }, { outputSchema: flatSchema(3) }]),
});
export const prompt = (at) => ({
  name: nameAt(at),
  description: words(30),
  arguments: times(below(4), (n) => ({ name: nameAt(n), description: words(8), required: n === 0 })),
});

export const configEntry = (at) => [
  nameAt(at),
  oneOf([
    { command: 'node', args: [`${nameAt(at)}.js`, words(3)], env: { TOKEN: `token-${below(1e9)}`, DIR: '${HOME}' } },
    { type: 'http', url: `http://127.0.0.1:9/${at}`, headers: { Authorization: `Bearer ${below(1e9)}` } },
  ]),
];
