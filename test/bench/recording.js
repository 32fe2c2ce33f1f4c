// A history of 10,000 calls is exported, opened, searched and replayed. The times include the driver's own.
import { statSync } from 'node:fs';
import { launchChromium } from '../support/chromium.js';
import { cleanUp, config, entry, fixture, gangway, later, serve } from '../support/gangway.js';
import { fillHistory } from './fill-history.js';
import { Samples, atMost, printTable } from './table.js';

const CALLS = 10_000;
const SERVERS = { workload: entry(fixture('workload'), { env: { API_KEY: 'a-secret-to-look-for' } }) };

const ROWS = [
  { id: 'size', work: 'the file', unit: 'MiB' },
  { id: 'list', work: 'list the calls to export', unit: 'ms' },
  { id: 'export', work: 'export, with masking', unit: 'ms' },
  { id: 'open', work: 'open', unit: 'ms' },
  { id: 'search', work: 'search, with its 150 ms wait for more keys', unit: 'ms' },
  { id: 'task', work: 'longest task of the page in all that', unit: 'ms', target: atMost(100, 'ms'), floor: 50 },
  { id: 'replay', work: '`gangway replay`', unit: 'ms' },
];

async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

async function measure(browser) {
  const words = config(SERVERS);
  const { url, origin } = await serve(words);
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  later(() => context.close());
  const page = await context.newPage();
  const button = (name) => page.getByRole('button', { name, exact: true });
  const said = (text) => page.locator('[role=status]').getByText(text, { exact: true }).waitFor();
  await page.goto(url);
  await page.goto(`${origin}/#/tool/workload/echo`);
  await page.getByLabel('message', { exact: true }).fill('SEED');
  await button('Run').click();
  await page.evaluate(
    fillHistory,
    Array.from({ length: CALLS }, (_, n) => ({ text: `call ${n}; ${'lorem ipsum '.repeat(40)}` })),
  );
  await page.evaluate(() => {
    globalThis.longestTask = 0;
    new PerformanceObserver((tasks) => {
      globalThis.longestTask = Math.max(globalThis.longestTask, ...tasks.getEntries().map(({ duration }) => duration));
    }).observe({ type: 'longtask' });
  });

  let file;
  const figures = {};
  figures.list = await timed(async () => (await button('Export calls').click(), said('10,000 calls')));
  figures.export = await timed(async () => {
    const [download] = await Promise.all([page.waitForEvent('download'), button('Export 10,000 calls').click()]);
    file = await download.path();
  });
  await page.goto(`${origin}/#/recording`);
  figures.open = await timed(async () => (await page.locator('[type=file]').setInputFiles(file), said('10,000 calls')));
  figures.search = await timed(
    async () => (await page.getByLabel('Search the calls').fill('call 99'), said('111 calls')),
  );
  figures.task = await page.evaluate(() => globalThis.longestTask);
  figures.replay = await timed(async () => {
    const { stdout } = await gangway(['replay', file, '--quiet', ...words]);
    if (!stdout.includes(`${CALLS} same`)) throw new Error(`The replay did not pass: ${stdout.slice(0, 500)}`);
  });
  return { ...figures, size: statSync(file).size / 2 ** 20 };
}

export async function run({ runs = 3 } = {}) {
  const samples = new Samples();
  const browser = await launchChromium();
  try {
    for (let run = 0; run < runs; run++) {
      samples.add('Gangway', await measure(browser));
      await cleanUp();
    }
  } finally {
    await browser.close();
  }
  printTable(`A recording of 10,000 calls (medians, runs: ${runs})`, ['Gangway'], ROWS, samples);
}
