// The chat's longest main-thread task, for a long reply and a long conversation. aimock plays the provider.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium } from '../support/chromium.js';
import { cleanUp, config, entry, fixture, serve } from '../support/gangway.js';
import { calling, script, startModel } from '../support/model.js';
import { Samples, atMost, printTable } from './table.js';

const CHUNKS = 5000;
const MESSAGES = 500;
const PARAGRAPH = 'Some **bold** words, `code` and [a link](https://example.com/).\n\n- one item\n- another\n\n';

// The browser reports no task under 50 ms.
const task = (id, work) => ({ id, work: `longest task: ${work}`, unit: 'ms', floor: 50, target: atMost(100, 'ms') });
const ROWS = [
  task('stream', 'a Markdown reply in 5,000 chunks, 1 ms apart'),
  task('burst', 'the same with no pause'),
  task('growing', 'a conversation as it grows to 500 messages'),
  task('reopened', 'reloading it, one more turn, and its request'),
  { id: 'open', work: 'reload to its last message', unit: 'ms' },
];

async function measure(browser) {
  const { mock, args, env } = await startModel('openai');
  const long = { content: `${PARAGRAPH.repeat(CHUNKS).slice(0, CHUNKS * 5)} END` };
  mock.onMessage('stream', long, { chunkSize: 5, latency: 1 }).onMessage('burst', long, { chunkSize: 5 });
  script(mock, 'tool', calling(['mcp__w__count', {}]));
  mock.onMessage('talk', { content: PARAGRAPH.repeat(3) });
  const words = config({ w: entry(fixture('workload')) }, { permissions: { model: { allow: ['*'] } } });
  const { url } = await serve([...args, ...words], { env });

  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  await context.addInitScript({ path: join(import.meta.dirname, 'page-probe.js') });
  const page = await context.newPage();
  await page.goto(url);
  await page.getByRole('link', { name: 'Chat' }).click();
  const longest = () => sleep(500).then(() => page.evaluate(() => globalThis.probe.longestTask()));
  const see = (selector, text) => page.evaluate((target) => globalThis.probe.see(target), { selector, text });
  async function say(text) {
    await see('main form button', 'Send');
    await page.keyboard.insertText(text);
    await page.keyboard.press('Enter');
    await see('main form button', 'Send');
  }
  async function begin(name) {
    await page.goto(`${url.split('#')[0]}#/chat/${name}`);
    await page.reload();
  }

  const figures = {};
  for (const name of ['stream', 'burst']) {
    await begin(name);
    await say(name);
    await page.waitForFunction(() => document.querySelector('.markdown')?.textContent.includes('END'));
    figures[name] = await longest();
  }

  // Every fifth turn calls a tool, which makes it three messages.
  await begin('long');
  for (let turn = 0, messages = 0; messages < MESSAGES; turn++) {
    await say(turn % 5 ? 'talk' : 'tool');
    messages += turn % 5 ? 2 : 3;
  }
  figures.growing = await longest();

  const reloadedAt = Date.now();
  await page.reload();
  figures.open = (await see('[data-ending]')) - reloadedAt;
  const earlier = await page.evaluate(() => document.querySelector('[role=log] button').textContent);
  if (!(Number(/\d+/.exec(earlier)) > MESSAGES - 10)) throw new Error(`The conversation is not whole: ${earlier}`);
  await say('talk');
  await page.evaluate(() =>
    [...document.querySelectorAll('button')].findLast(({ textContent }) => textContent === 'What was sent').click(),
  );
  await see('dialog');
  figures.reopened = await longest();
  await context.close();
  return figures;
}

export async function run({ runs = 3 } = {}) {
  const browser = await launchChromium();
  const samples = new Samples();
  try {
    for (let done = 0; done < runs; done++) {
      samples.add('Gangway', await measure(browser));
      await cleanUp();
    }
  } finally {
    await browser.close();
  }
  printTable(`The chat (median of ${runs})`, ['Gangway'], ROWS, samples);
}
