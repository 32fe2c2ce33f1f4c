import { describe, expect, test } from 'vitest';
import { fixture } from '../support/gangway.js';
import {
  cards,
  field,
  openGangway,
  outcome,
  pick,
  runTool,
  seriousFindings,
  submit,
  textOf,
  tree,
} from '../support/page.ts';
import { ERAS, openShowcase, press } from '../support/showcase.ts';

describe.each(ERAS)('the showcase, in the %s era', (era) => {
  test('resources are read, listed or not', async () => {
    const { page } = await openShowcase(era);
    await (
      await runTool(page, 'guide')
    )
      .getByRole('heading', { level: 3 })
      .or(cards(page).getByRole('list'))
      .first()
      .waitFor();
    await textOf(await runTool(page, 'planets.json')).toContain('Mercury');
    const picture = (await runTool(page, 'checkerboard.png')).locator('img');
    await expect.poll(() => picture.evaluate((image) => image.naturalWidth)).toBe(192);
    await textOf(await runTool(page, 'bytes.bin')).toContain('256 B');
    const cached = await runTool(page, 'cached-time');
    await outcome(cached);
    if (era === 'modern') await textOf(cached).toContain('fresh for 10.0 s, for this user alone');
    expect(await seriousFindings(page)).toEqual([]);

    await field(page, 'URI').fill('showcase://planets/Mars');
    await textOf(await submit(page)).toContain('Phobos');
    await textOf(page.getByRole('main')).toContain('not listed');
    await field(page, 'URI').fill('showcase://nothing');
    expect(await outcome(await submit(page))).toBe('failed');
  });

  test('a template and a prompt complete their arguments', async () => {
    const { page } = await openShowcase(era);
    const options = () => page.getByRole('main').getByRole('option').allInnerTexts();
    await pick(page, 'planet');
    await field(page, 'name').fill('ma');
    await expect.poll(options).toEqual(['Mars']);
    await page.getByRole('option', { name: 'Mars' }).click();
    await textOf(page.getByRole('main')).toContain('Reads showcase://planets/Mars');
    await textOf(await submit(page)).toContain('Deimos');
    expect(await seriousFindings(page)).toEqual([]);

    await pick(page, 'plan_moon_trip');
    await field(page, 'planet').fill('Mars');
    await field(page, 'moon').focus();
    await expect.poll(options).toEqual(['Phobos', 'Deimos']);
    await page.getByRole('option', { name: 'Phobos' }).click();
    await textOf(await submit(page)).toMatch(/user[^]*Phobos, a moon of Mars[^]*assistant[^]*Gladly/i);
    expect(await seriousFindings(page)).toEqual([]);
  });

  test('a subscription reads again with no card, and outlasts a reload and a restart', async () => {
    const { page } = await openShowcase(era);
    const live = page.getByRole('region', { name: 'Live contents' });
    const ticks = async () => {
      const time = async () => /\d{4}-\S+Z/.exec(await live.innerText())?.[0];
      await expect.poll(time).toBeDefined();
      await expect.poll(time).not.toBe(await time());
    };
    await pick(page, 'clock');
    await press(page, 'Subscribe');
    await ticks();
    expect(await seriousFindings(page)).toEqual([]);
    await page.reload();
    await ticks();
    await page.getByRole('main').getByRole('link', { name: 'showcase', exact: true }).click();
    await press(page, 'Restart');
    await page.getByRole('link', { name: 'showcase://clock' }).click();
    await ticks();
    expect(await cards(page).count()).toBe(0);
    await press(page, 'Unsubscribe');
    await expect.poll(() => live.count()).toBe(0);
  });
});

test('10,000 resources are listed and searched', async () => {
  const { page } = await openGangway(['--', ...fixture('asking', 'legacy', '10000')]);
  await textOf(tree(page)).toMatch(/10,?000/);
  expect(await tree(page).getByRole('link').count()).toBeLessThan(200);
  await page.getByRole('searchbox').fill('row-9876');
  await textOf(await runTool(page, 'row-9876')).toContain('This is row://9876.');
});

test('a long live resource stays on the screen while its next version is parsed', async () => {
  const { page } = await openGangway(['--', ...fixture('growing')]);
  await pick(page, 'log');
  await press(page, 'Subscribe');
  const live = page.getByRole('region', { name: 'Live contents' });
  const first = await live.getByRole('button', { name: 'Raw' }).elementHandle();
  await live.getByText('read 3;').waitFor();
  expect(await first.evaluate((button) => button.isConnected)).toBe(true);
});
