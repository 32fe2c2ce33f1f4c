import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createFinder } from '../../../shared/secrets/finder.ts';

test('finds what a search at every place finds, in order', () => {
  const word = (minLength, maxLength) => fc.string({ unit: fc.constantFrom(...'aab語'), minLength, maxLength });
  const needleSets = fc
    .integer({ min: 4, max: 24 })
    .chain((least) => fc.uniqueArray(word(least, 30), { minLength: 1 }));
  fc.assert(
    fc.property(needleSets, fc.array(word(0, 20)), (needles, gaps) => {
      const text = gaps.map((gap, at) => gap + needles[at % needles.length]).join('');
      const expected = [...text].flatMap((_, start) =>
        needles
          .filter((needle) => text.startsWith(needle, start))
          .map((needle) => ({ start, end: start + needle.length, needle })),
      );
      expect(createFinder(needles)(text)).toEqual(expected);
    }),
    { seed: 1, numRuns: 500 },
  );
});
