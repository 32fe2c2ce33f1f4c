import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createMask } from '../../../shared/secrets/mask.ts';

const secret = 'pä"ss/w\\rd <&> 🦊';

test.each([
  ['raw', secret],
  ['JSON', 'pä\\"ss/w\\\\rd <&> 🦊'],
  ['JSON twice', 'pä\\\\\\"ss/w\\\\\\\\rd <&> 🦊'],
  ['Python', 'p\\u00e4\\"ss/w\\\\rd <&> \\ud83e\\udd8a'],
  ['Python inside JSON', 'p\\\\u00e4\\\\\\"ss/w\\\\\\\\rd <&> \\\\ud83e\\\\udd8a'],
  ['Go', 'pä\\"ss/w\\\\rd \\u003c\\u0026\\u003e 🦊'],
  ['a URL', encodeURIComponent(secret)],
  ['a form', encodeURIComponent(secret).replaceAll('%20', '+')],
])('hides a secret written as %s', (_, written) => {
  expect(createMask([secret])(`a ${written} b ${written}`)).toBe('a [secret] b [secret]');
});

test('leaves short values, and text with no secret, as they are', () => {
  expect(createMask(['short', ''])('a short text')).toBe('a short text');
});

test('leaves no part of secrets that overlap', () => {
  expect(createMask(['abcdefgh', 'efghijkl', 'abcdefghij'])('(abcdefghijkl)')).toBe('([secret])');
});

test.each([
  ['12345678', '{"n":-912345678.5,"big":9223372036854775801}', '{"n":"[secret]","big":9223372036854775801}'],
  ['nabcdefg', '["x\\nabcdefg"]', '["x[secret]"]'],
  ['abcdefg\\', '["abcdefg\\"x"]', '["[secret]x"]'],
  ['{"user":"me"}', '{"a":{"user":"me"}}', '{"a":{"[secret]":"[secret]"}}'],
  ['12345678', '[12345678]\n["12345678"]\n', '["[secret]"]\n["[secret]"]\n'],
])('keeps JSON valid where %j is not a whole string', (value, text, masked) => {
  expect(createMask([value])(text)).toBe(masked);
});

test('JSON stays JSON, whatever part of it is secret', () => {
  fc.assert(
    fc.property(fc.json({ stringUnit: 'binary' }), fc.nat(40), fc.integer({ min: 8, max: 20 }), (json, at, length) => {
      expect(() => JSON.parse(createMask([json.slice(at, at + length)])(json))).not.toThrow();
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a secret inside JSON inside JSON is gone, and both layers still parse', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', minLength: 8 }), (value) => {
      const line = JSON.stringify({ text: JSON.stringify({ env: `<${value}>` }) });
      expect(JSON.parse(JSON.parse(createMask([value])(line)).text)).toEqual({ env: '<[secret]>' });
    }),
    { seed: 1, numRuns: 300 },
  );
});
