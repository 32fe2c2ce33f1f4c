import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson, stringifyJson } from '../../../shared/json/json.ts';
import { members, objectText, oneLine, sourceAt, withMembers } from '../../../shared/json/source-text.ts';

const awkward = fc.string({ unit: fc.constantFrom('"', '\\', '{', '}', '[', ']', ',', ':', '\n', ' ', 'é') });
const objects = fc.dictionary(awkward, fc.oneof(awkward, fc.jsonValue(), fc.dictionary(awkward, fc.array(awkward))));

test('members agree with JSON.parse, however the text is spaced', () => {
  fc.assert(
    fc.property(objects, fc.constantFrom(0, 2, '\t'), (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      const parsed = JSON.parse(text);
      expect(members(text).map(([key, source]) => [key, JSON.parse(source)])).toEqual(Object.entries(parsed));
      expect(JSON.parse(oneLine(objectText(members(text))))).toEqual(parsed);
    }),
    { seed: 3, numRuns: 300 },
  );
});

test('source text keeps numbers and escapes as written', () => {
  expect(sourceAt('{"a":0,"a": {"b": [1.10, "\\u00e9"] }}', 'a', 'b')).toBe('[1.10, "\\u00e9"]');
  expect(sourceAt('{"a":["b",1]}', 'a', 'b')).toBeUndefined();
  expect(withMembers('{"a":1e3,"b":2}', { b: undefined, c: '3' })).toBe('{"a":1e3,"c":3}');
});

test('integers of any size survive a round trip', () => {
  fc.assert(
    fc.property(fc.array(fc.bigInt()), (integers) => {
      const text = `{"__proto__":[${integers.join(',')}]}`;
      expect(stringifyJson(parseJson(text))).toBe(text);
    }),
    { seed: 4 },
  );
});
