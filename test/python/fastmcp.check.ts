import { join } from 'node:path';
import { expect, test } from 'vitest';
import { field, openGangway, outcome, pick, submit, textOf } from '../support/page.ts';

test('a FastMCP server with Pydantic arguments works from the page', async () => {
  const python = process.env.GANGWAY_PYTHON ?? 'python3';
  const { page } = await openGangway(['--', python, join(import.meta.dirname, 'server.py')]);
  await pick(page, 'place_order');
  await field(page, 'Row').fill('9223372036854775801');
  await field(page, 'size').selectOption({ label: 'large' });
  await field(page, 'Street').fill('Quay 1');
  await field(page, 'Zip').fill('04711');
  await field(page, 'Speed').selectOption({ label: 'fast' });
  const card = await submit(page);
  expect(await outcome(card)).toBe('done');
  await card.getByRole('button', { name: 'Raw' }).click();
  await textOf(card).toContain(
    '{"row":9223372036854775801,"size":"large","note":"None fast","address":{"street":"Quay 1","zip":"04711"}}',
  );
  expect(await card.locator('.notice').count()).toBe(0);
});
