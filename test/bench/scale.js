// The same work at a usual size and at ten times it, through each interface, as the owner and as a guest.
// Time may grow no faster than the job. The sizes are not those of the other sections.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium } from '../support/chromium.js';
import { cleanUp, gangway, later } from '../support/gangway.js';
import { server, venue } from '../support/room.js';
import { WORKLOAD } from './processes.js';
import { median } from './table.js';

const WORK = [
  { work: 'a text of 700 KiB', size: 700, tool: 'blob', args: (kib) => ({ kib }), marker: 'BLOB-START' },
  { work: '7,000 rows', size: 7000, tool: 'rows', args: (rows) => ({ rows }), marker: 'ROWS-DONE' },
  { work: '3,000 log messages', size: 3000, tool: 'flood', args: (messages) => ({ messages }), marker: 'FLOOD-DONE' },
  {
    work: 'an argument of 30 kB',
    size: 30_000,
    tool: 'echo',
    args: (n) => ({ message: 'ECHOED'.padEnd(n, ' lorem') }),
    marker: 'ECHOED',
  },
];

async function timed(action, marker) {
  const start = performance.now();
  const text = await action();
  if (!text.includes(marker)) throw new Error(`Expected ${marker}, and got: ${text.slice(0, 200)}`);
  return performance.now() - start;
}

async function overSocket(bridge, token) {
  const client = await bridge.plain('s', token);
  await client.initialize();
  return ({ tool, marker }, args) => timed(() => client.text(tool, args), marker);
}

async function onPage(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript({ path: join(import.meta.dirname, 'page-probe.js') });
  await page.goto(url);
  await sleep(1500);
  return async ({ tool, marker }, args) => {
    await page.getByRole('navigation').getByText(tool, { exact: true }).click();
    for (const [label, value] of Object.entries(args))
      await page.locator('main form').getByLabel(label, { exact: true }).fill(String(value));
    await sleep(400);
    // The result's own toolbar, since an echo's marker is in the arguments too.
    const call = { button: { selector: 'main button', text: 'Run' }, markers: [marker, 'Raw'] };
    const { clickedAt, shownAt } = await page.evaluate((asked) => globalThis.probe.call(asked), call);
    return shownAt - clickedAt;
  };
}

const inTerminal = ({ tool, marker }, args) =>
  timed(
    async () =>
      (await gangway(['call', tool, '-', '--', process.execPath, WORKLOAD], { input: JSON.stringify(args) })).stdout,
    marker,
  );

export async function run({ runs = 3 } = {}) {
  // With a secret, so that a guest's results are masked.
  const s = { ...server('workload'), env: { API_KEY: 'the-key-of-the-owner' } };
  const bridge = await venue({ mcpServers: { s }, permissions: { guests: { allow: ['*'] } } }).start();
  const browser = await launchChromium();
  later(() => browser.close());
  const interfaces = {
    'page, owner': await onPage(browser, bridge.url),
    'page, guest': await onPage(browser, bridge.guestUrl),
    'socket, owner': await overSocket(bridge, bridge.token),
    'socket, guest': await overSocket(bridge, bridge.guestToken),
    terminal: inTerminal,
  };
  const line = (cells) => console.log(`| ${cells.join(' | ')} |`);
  console.log(`\n## Milliseconds at a usual size, and at ten times it (medians, runs: ${runs})\n`);
  line(['Work', ...Object.keys(interfaces)]);
  line(['---', ...Object.keys(interfaces).map(() => '---')]);
  for (const work of WORK) {
    const cells = [];
    for (const call of Object.values(interfaces)) {
      const times = [[], []];
      for (let n = 0; n < runs; n++) {
        for (const [at, factor] of [1, 10].entries()) times[at].push(await call(work, work.args(work.size * factor)));
      }
      cells.push(times.map((each) => median(each).toFixed(0)).join(' → '));
    }
    line([work.work, ...cells]);
  }
  await cleanUp();
}
