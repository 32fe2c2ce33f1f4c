import { describe, expect, test } from 'vitest';
import { ROOT } from '../support/gangway.js';
import { cards, outcome, runTool, seriousFindings, textOf } from '../support/page.ts';
import { ERAS, openShowcase, press } from '../support/showcase.ts';

describe.each(ERAS)('the showcase asks, in the %s era', (era) => {
  test('a form has its defaults, is checked, and survives a reload', async () => {
    const { page } = await openShowcase(era);
    const card = await runTool(page, 'order_drink');
    await textOf(card).toContain('What would you like to drink?');
    await page.reload();
    expect(await card.getByLabel('Sugars', { exact: true }).inputValue()).toBe('0');
    await card.getByLabel('Your name').fill('Ada');
    await card.getByLabel('Sugars', { exact: true }).fill('9');
    await card.getByLabel('Drink', { exact: true }).selectOption({ label: 'cocoa' });
    await press(card, 'Accept');
    await textOf(card.getByRole('alert')).toContain('Nothing was sent. sugars');
    expect(await seriousFindings(page)).toEqual([]);
    await card.getByLabel('Sugars', { exact: true }).fill('2');
    await press(card, 'Accept');
    await textOf(card).toContain('One hot cocoa for Ada. Sugars: 2.');
    expect(await cards(page).count()).toBe(1);

    for (const [button, action] of [
      ['Decline', 'decline'],
      ['Dismiss', 'cancel'],
    ]) {
      const next = await runTool(page, 'order_drink');
      await press(next, button);
      await textOf(next).toContain(`you chose to ${action}`);
    }
  });

  test('a page opens only on a click, sampling is answered by hand, and roots by the config', async () => {
    const { page } = await openShowcase(era, { roots: [ROOT] });
    const opened = [];
    await page
      .context()
      .route('https://example.com/', (route) => (opened.push(route.request().url()), route.fulfill({ body: 'hi' })));
    const visit = await runTool(page, 'visit_page');
    await textOf(visit).toContain('https://example.com/');
    expect(opened).toEqual([]);
    const [popup] = await Promise.all([
      page.context().waitForEvent('page'),
      visit.getByRole('link', { name: 'Open example.com' }).click(),
    ]);
    await popup.waitForLoadState();
    expect(await popup.evaluate(() => window.opener)).toBeNull();
    await popup.close();
    await textOf(visit).toContain('You agreed to open the page.');

    const haiku = await runTool(page, 'write_haiku');
    await textOf(haiku).toMatch(/Answer with the poem alone\.[^]*Write a haiku about the sea\./);
    expect(await seriousFindings(page)).toEqual([]);
    await haiku.getByLabel('Your reply').fill('Grey waves');
    await press(haiku, 'Send');
    await textOf(haiku).toContain('Written by human.');
    const refused = await runTool(page, 'write_haiku');
    await press(refused, 'Decline');
    expect(await outcome(refused)).toBe(era === 'modern' ? 'cancelled' : 'failed');

    await textOf(await runTool(page, 'list_roots')).toContain('file://');
  });
});

test('a question whose card is out of sight is announced, and keeps what was typed', async () => {
  const { page } = await openShowcase('modern');
  const card = await runTool(page, 'order_drink');
  await card.getByLabel('Your name').fill('Ada');
  const notice = page.getByRole('button', { name: 'showcase has a question' });
  await expect.poll(() => notice.count()).toBe(0);
  await page.getByRole('link', { name: 'showcase', exact: true }).last().click();
  await notice.click();
  expect(await card.getByLabel('Your name').inputValue()).toBe('Ada');
  await expect.poll(() => notice.count()).toBe(0);
});
