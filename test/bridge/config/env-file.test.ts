import { parseEnv } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseEnvFile } from '../../../bridge/config/env-file.ts';

test.each(['\n', '\r\n', '\r', '\n  \n', '\n\t', ' \n', '\n  # C=3\n', '\nstray words\n'])(
  '%j between two lines costs no variable',
  (gap) => expect(parseEnvFile(['A=1', 'EMPTY=', 'B=2', '# D=4'].join(gap))).toEqual({ A: '1', EMPTY: '', B: '2' }),
);

test('a tidy file reads as it does for Node’s --env-file', () => {
  const text = (...units) => fc.string({ unit: fc.constantFrom('a', 'é', '=', '$', '\\n', ...units), minLength: 1 });
  const quoted = fc
    .tuple(fc.constantFrom('"', "'", '`'), text(' ', '#', '\n', '\nB=1'))
    .map(([quote, inner]) => quote + inner + quote);
  const parts = [['', 'export '], ['A', 'b_2', 'c.d'], ['=']].map((ways) => fc.constantFrom(...ways));
  const line = fc.tuple(...parts, fc.oneof(text('#'), quoted), fc.constantFrom('\n', ' # note\n', '\n\n# note\n'));
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      const file = lines.flat().join('');
      expect(parseEnvFile(file)).toEqual({ ...parseEnv(file) });
    }),
    { seed: 1, numRuns: 500 },
  );
});
