import { expect, test } from 'vitest';
import { gangway } from '../support/gangway.js';

test('the bundled course passes pre-flight, with no step held for guests', async () => {
  const { code, stdout } = await gangway(['check', '--lesson', 'course', '--json']);
  const { steps } = JSON.parse(stdout);
  // test/browser/course.test.ts runs the steps on the learner's own server.
  const others = steps.filter(({ outcome }) => outcome !== 'ok').map(({ number, outcome }) => `${number} ${outcome}`);
  expect(others).toEqual([1, 2, 3, 4, 5, 6].map((step) => `7.${step} needs-browser`));
  expect(code).toBe(0);
});
