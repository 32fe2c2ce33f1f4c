// One launch of a product and one visit to its page. The products differ only in how they start and what is clicked.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openMeteredLink } from './metered-link.js';
import { HOLD_TO_LOOPBACK } from './peers.js';
import { WORKLOAD, freePort, start, startGangway } from './processes.js';

const STEP_LIMIT_MS = 60_000;

export const gangway = {
  name: 'Gangway',
  start: startGangway,
  clicksToTools: [],
  toolList: 'nav[aria-label="Servers"]',
  runButton: { selector: 'main button', text: 'Run' },
};

export const inspector = ({ packageFolder }) => ({
  name: 'Inspector',
  async start(node, workloadArgs) {
    const launcher = join(packageFolder, 'clients/launcher/build/index.js');
    const args = [...HOLD_TO_LOOPBACK, launcher, '--web', node, WORKLOAD, ...workloadArgs];
    const host = await start(node, args, /http:\S+TOKEN=\S+/, {
      HOST: '127.0.0.1',
      CLIENT_PORT: String(await freePort()),
      MCP_SANDBOX_PORT: '0',
      MCP_APP_ORIGIN_PORT: '0',
      MCP_AUTO_OPEN_ENABLED: 'false',
      MCP_INSPECTOR_SECRET_STORE: 'memory',
    });
    return { ...host, url: host.match };
  },
  clicksToTools: [{ selector: '[aria-label^="Connect or disconnect"]' }, { selector: 'header label', text: 'Tools' }],
  toolList: 'main',
  runButton: { selector: 'main button', text: 'Execute Tool' },
});

export class StepTimeout extends Error {}

const DESKTOP = { viewport: { width: 1440, height: 900 } };
const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };
const PHONE_BITS_PER_SECOND = 5e6;
const PHONE_CPU_SLOWDOWN = 4;

/** Launches `product`, opens its page as far as the list of tools, and returns what `work` makes of that. */
export async function visit({ browser, node, product }, { workloadArgs = [], metered, phone }, work) {
  let host, link, context;
  const now = () => performance.timeOrigin + performance.now();
  async function openTab() {
    context = await browser.newContext({ ...(phone ? PHONE : DESKTOP), proxy: link?.proxy });
    await context.addInitScript({ path: join(import.meta.dirname, 'page-probe.js') });
    const tab = await context.newPage();
    // Chromium loads parts of its own window for a second after it opens one, which is neither product's work.
    await sleep(1500);
    return tab;
  }

  try {
    // A person's browser is open before the launch. Only the link has to wait, for the product's port.
    let page = metered ? undefined : await openTab();
    const launchedAt = now();
    host = await product.start(node, workloadArgs);
    if (metered) {
      link = await openMeteredLink(Number(new URL(host.url).port), phone ? PHONE_BITS_PER_SECOND : Infinity);
      page = await openTab();
    }
    if (phone) {
      // Chromium slows the page's main thread alone: not a worker.
      const devtools = await context.newCDPSession(page);
      await devtools.send('Emulation.setCPUThrottlingRate', { rate: PHONE_CPU_SLOWDOWN });
    }

    const probe = (step, argument) =>
      Promise.race([
        page.evaluate(([step, argument]) => globalThis.probe[step](argument), [step, argument]),
        sleep(STEP_LIMIT_MS, undefined, { ref: false }).then(() => {
          throw new StepTimeout(`${product.name} did not get past ${step} ${JSON.stringify(argument)} in 60 s.`);
        }),
      ]);

    const openedAt = now();
    await page.goto(host.url, { waitUntil: 'commit' });
    for (const target of product.clicksToTools) await probe('click', target);

    return await work({
      pid: host.pid,
      launchedAt,
      openedAt,
      link,
      probe,
      listed: (tool) => probe('see', { selector: product.toolList, text: tool }),
      call: (...markers) => probe('call', { button: product.runButton, markers }),
      async choose(tool, fields = {}) {
        await probe('click', { selector: product.toolList, text: tool });
        await probe('see', { selector: 'main', text: `The ${tool} workload.` });
        for (const [label, value] of Object.entries(fields)) {
          await page.getByRole('main').getByLabel(label).and(page.locator('input')).fill(String(value));
        }
      },
    });
  } finally {
    await context?.close();
    link?.close();
    await host?.stop();
  }
}
