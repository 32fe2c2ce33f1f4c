// A tab of its own for one measurement of the section `scale`, and the steps that its rows take in it.
import { setTimeout as sleep } from 'node:timers/promises';
import { later } from '../support/gangway.js';
import { usageOf } from './scale-usage.js';

/** Lets what a step has left behind end, such as the storing of a result. */
const settle = () => sleep(250);

/** Each bridge has another port, so the page's stores are empty. */
export async function pageDriver(context, url) {
  const browser = await context.browser().newBrowserCDPSession();
  async function renderers() {
    const { processInfo } = await browser.send('SystemInfo.getProcessInfo');
    return processInfo.filter(({ type }) => type === 'renderer');
  }
  const page = await context.newPage();
  later(() => Promise.all([page.close(), browser.detach()]));
  const probe = (step, argument) =>
    page.evaluate(([step, argument]) => globalThis.probe[step](argument), [step, argument]);
  const press = (text, selector = 'button') => probe('click', { selector, text });

  /** Waits until an element that matches `selector` has `text` somewhere in it, and is painted. */
  async function see(selector, text = '') {
    await page.waitForFunction(
      ([selector, text]) => [...document.querySelectorAll(selector)].some((one) => one.textContent.includes(text)),
      [selector, text],
    );
    await probe('see', { selector: 'body' });
  }

  /** Through a pasted value and one event: the driver's own typing of a long text takes longer than the page's work. */
  async function fill(selector, value) {
    await see(selector);
    await page.evaluate(
      ([selector, value]) =>
        Object.assign(document.querySelector(selector), { value }).dispatchEvent(new Event('input', { bubbles: true })),
      [selector, value],
    );
  }

  return {
    page,
    open: () => page.goto(url).then(() => see('nav [data-row]')),
    press,
    see,
    fill,
    go: (view) => page.evaluate((hash) => void (location.hash = hash), `#/${view}`),
    /** Presses Run, and times it until the markers are painted. */
    async run(...markers) {
      const { clickedAt, shownAt } = await probe('call', { button: { selector: 'main button', text: 'Run' }, markers });
      return { ms: shownAt - clickedAt };
    },

    /** Resolves with a function that gives the tab's figures from now until it is called. */
    async watch() {
      await settle();
      const since = Date.now();
      const earlier = new Map((await renderers()).map(({ id, cpuTime }) => [id, cpuTime]));
      return async () => {
        await settle();
        // The tab's process, which holds its workers too, is the one that has worked most.
        const gain = ({ id, cpuTime }) => cpuTime - (earlier.get(id) ?? 0);
        const tab = (await renderers()).reduce((most, one) => (gain(one) > gain(most) ? one : most));
        const { peak } = usageOf(tab.id);
        const task = await page.evaluate(
          (since) => globalThis.probe.longestTask(since - performance.timeOrigin),
          since,
        );
        const devtools = await context.newCDPSession(page);
        await devtools.send('HeapProfiler.collectGarbage');
        const { usedSize, backingStorageSize } = await devtools.send('Runtime.getHeapUsage');
        return { cpu: gain(tab) * 1000, peak, task, heap: (usedSize + backingStorageSize) / 2 ** 20 };
      };
    },
  };
}
