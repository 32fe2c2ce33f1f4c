import { writeFileSync } from 'node:fs';
import { quote } from 'shlex';
import { expect, test } from 'vitest';
import { config, entry, fixture, serve } from '../support/gangway.js';
import { cards, field, openGangway, outcome, runTool, textOf } from '../support/page.ts';
import { button, goTo } from '../support/room-page.ts';

async function add(page, ...args) {
  await goTo(page, '#/');
  await field(page, 'Command, URL or config').fill(
    fixture('workload', ...args)
      .map(quote)
      .join(' '),
  );
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'workload', level: 1 }).waitFor();
}

async function offeredToModel(page, server) {
  await goTo(page, '#/chat');
  await button(page.getByRole('main'), /tools?\b/i)
    .first()
    .click();
  return page.getByRole('checkbox', { name: `mcp__${server}__echo` });
}

async function rename(page, from, to) {
  await goTo(page, `#/server/${from}`);
  await page.getByRole('heading', { name: from, level: 1 }).waitFor();
  await button(page, 'Edit').click();
  await page.getByRole('dialog').getByLabel('Name', { exact: true }).fill(to);
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: to, level: 1 }).and(page.locator(':focus')).waitFor();
}

async function startAgain(page, bridge, args) {
  await bridge.stop();
  const again = await serve(args, { home: bridge.home, port: Number(new URL(bridge.url).port) });
  await page.goto('about:blank');
  await page.goto(again.url);
}

/** Repeats the oldest call, and returns the server that it went to. */
async function repeatOldest(page) {
  await goTo(page, '#/');
  await cards(page).first().waitFor();
  const count = await cards(page).count();
  await button(cards(page).last(), 'Repeat').click();
  await expect.poll(() => cards(page).count()).toBe(count + 1);
  expect(await outcome(cards(page).first())).toBe('done');
  return cards(page).first().locator('header .server').innerText();
}

/** Leaves a card, a pinned saved call, a draft and a tool left out of the chat, and renames `workload` to `mine`. */
async function useAndRename(page) {
  const card = await runTool(page, 'echo', { message: 'sent' });
  await button(card, 'Save, compare or copy').click();
  await button(card, 'Save the call').click();
  await field(page, 'message').fill('half typed');
  await goTo(page, '#/saved');
  await button(page.getByRole('region', { name: 'echo' }), 'Pin').click();
  await (await offeredToModel(page, 'workload')).uncheck();
  await rename(page, 'workload', 'mine');
}

async function expectAllUnder(page, server) {
  await goTo(page, `#/tool/${server}/echo`);
  expect(await field(page, 'message').inputValue()).toBe('half typed');
  await goTo(page, '#/saved');
  const saved = page.getByRole('region', { name: 'echo' });
  await textOf(saved).toContain(`${server} echo`);
  expect(await button(saved, 'Pin').getAttribute('aria-pressed')).toBe('true');
  expect(await (await offeredToModel(page, server)).isChecked()).toBe(false);
}

test('what was stored follows a renamed server, and a new one of the old name gets none of it', async () => {
  const { page } = await openGangway();
  await add(page);
  await useAndRename(page);
  await page.reload();
  expect(await repeatOldest(page)).toBe('mine');
  await expectAllUnder(page, 'mine');

  await add(page, '--');
  await goTo(page, '#/tool/workload/echo');
  expect(await field(page, 'message').inputValue()).toBe('');
  expect.soft(await (await offeredToModel(page, 'workload')).isChecked()).toBe(true);
  await expectAllUnder(page, 'mine');
  expect.soft(await repeatOldest(page)).toBe('mine');
  await rename(page, 'workload', 'other');
  expect(await repeatOldest(page)).toBe('mine');
});

test('they go back with the name of a config file’s server, when Gangway starts again', async () => {
  const args = config({ workload: entry(fixture('workload')) });
  const { page, bridge } = await openGangway(args);
  await useAndRename(page);
  await expectAllUnder(page, 'mine');
  await goTo(page, '#/');
  await button(cards(page).first(), 'Edit and send again').click();
  expect(await field(page, 'message').inputValue()).toBe('sent');
  expect(page.url()).toContain('#/tool/mine/echo');
  await field(page, 'message').fill('half typed');

  await startAgain(page, bridge, args);
  await expectAllUnder(page, 'workload');
});

test('they go back to the right server, after it had another’s name and was removed for that run', async () => {
  const args = config({ workload: entry(fixture('workload')), live: entry(fixture('workload', '--')) });
  const { page, bridge } = await openGangway(args);
  await useAndRename(page);
  await rename(page, 'live', 'old');
  await rename(page, 'mine', 'live');
  await button(page, 'Remove').click();
  await button(page.getByRole('dialog'), 'Remove').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  await startAgain(page, bridge, args);
  await expectAllUnder(page, 'workload');
  expect(await repeatOldest(page)).toBe('workload');
});

test('they keep the new name, once the config file has it too', async () => {
  const args = config({ workload: entry(fixture('workload')) });
  const { page, bridge } = await openGangway(args);
  await useAndRename(page);
  writeFileSync(args[1], JSON.stringify({ mcpServers: { mine: entry(fixture('workload')) } }));
  await startAgain(page, bridge, args);
  await expectAllUnder(page, 'mine');
  expect(await repeatOldest(page)).toBe('mine');
});
