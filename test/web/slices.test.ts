import { expect, test } from 'vitest';
import { fromSlices, toSlices } from '../../web/worker/slices.ts';

const list = (server, length) => ({
  type: 'list',
  server,
  kind: 'tool',
  listing: { items: Array.from({ length }, (_, at) => ({ key: `${server}${at}`, definition: {} })), warnings: [] },
});

test('batches arrive whole and in order, in messages of at most 1,000 items a list', () => {
  const batches = [
    [{ type: 'taken' }, list('a', 2500), list('b', 0), list('c', 1001)],
    [list('d', 1000), list('e', 3)],
    [list('f', 2000)],
  ];
  const before = structuredClone(batches);
  const arrived = [];
  const take = fromSlices((events) => arrived.push(events));
  for (const slice of batches.flatMap((batch) => [...toSlices(batch)])) {
    for (const { items } of slice.events?.flatMap(({ listing }) => listing ?? []) ?? [slice])
      expect(items.length).toBeLessThanOrEqual(1000);
    take(structuredClone(slice));
  }
  expect(arrived).toEqual(before);
  expect(batches).toEqual(before);
});
