// Every tool, resource, template and prompt of the MCP project's test server, from the page, over each transport.

import { describe, expect, test } from 'vitest';
import { everythingOver } from '../fixtures/everything-http.js';
import { config, entry, official, ROOT } from '../support/gangway.js';
import { field, openGangway, outcome, pick, runTool, submit, textOf, tree } from '../support/page.ts';
import { press } from '../support/showcase.ts';

const TRANSPORTS = {
  stdio: async () => entry(official('everything')),
  'Streamable HTTP': async () => ({ url: await everythingOver('http') }),
  SSE: async () => ({ url: await everythingOver('sse') }),
};

/** What is typed, what the card then shows, and how a question on the way is answered. */
type Case = [fields: object, shown: string | RegExp, answer?: (card: any) => Promise<unknown>];

const TOOLS: Record<string, Case> = {
  echo: [{ message: 'ñ語🦊' }, 'Echo: ñ語🦊'],
  'get-annotated-message': [{ messageType: 'success' }, 'completed successfully'],
  'get-env': [{}, 'PORT|PATH'],
  'get-resource-links': [{}, 'demo://resource/dynamic/'],
  'get-resource-reference': [{}, 'plaintext resource'],
  'get-structured-content': [{ location: 'Chicago' }, 'humidity'],
  'get-sum': [{ a: 2, b: 3 }, 'is 5'],
  'get-tiny-image': [{}, 'MCP logo'],
  'gzip-file-as-resource': [{ data: 'data:text/plain,hello' }, 'README.md.gz'],
  'toggle-simulated-logging': [{}, 'Started'],
  'toggle-subscriber-updates': [{}, 'Started'],
  'trigger-long-running-operation': [{ duration: 0.2, steps: 2 }, 'operation completed'],
  'get-roots-list': [{}, 'file://'],
  'trigger-elicitation-request': [
    {},
    /Name: Ada[^]*dark and stormy[^]*hero-1/,
    async (card) => {
      await card.getByLabel('String', { exact: true }).fill('Ada');
      await press(card, 'Accept');
    },
  ],
  'trigger-url-elicitation': [{ url: 'https://pay.test/' }, 'declined to open', (card) => press(card, 'Decline')],
  'trigger-sampling-request': [
    { prompt: 'Say something' },
    /sampling result[^]*Something/,
    async (card) => {
      await card.getByLabel('Your reply').fill('Something');
      await press(card, 'Send');
    },
  ],
  'simulate-research-query': [
    { topic: 'python', ambiguous: true },
    /Research Report[^]*snake/,
    async (card) => {
      await textOf(card).toContain('task: working');
      await card.page().reload();
      await card.getByLabel('Clarification').selectOption({ label: 'Python snake species' });
      await press(card, 'Accept');
    },
  ],
};

const OTHERS: Record<string, Case> = {
  'architecture.md': [{}, 'Architecture'],
  'extension.md': [{}, 'Extension'],
  'features.md': [{}, 'Features'],
  'how-it-works.md': [{}, 'How It Works'],
  'instructions.md': [{}, 'Instructions'],
  'startup.md': [{}, 'Startup'],
  'structure.md': [{}, 'Structure'],
  'Dynamic Text Resource': [{ resourceId: 7 }, 'Resource 7: This is a plaintext'],
  'Dynamic Blob Resource': [{ resourceId: 7 }, 'text/plain'],
  'simple-prompt': [{}, 'simple prompt without arguments'],
  'args-prompt': [{ city: 'Oslo' }, 'weather in Oslo'],
  'completable-prompt': [{ department: 'Sales', name: 'Eve' }, 'promote Eve'],
  'resource-prompt': [{ resourceType: 'Text', resourceId: 2 }, 'Resource 2: This is a plaintext'],
};

async function play(page, cases: Record<string, Case>) {
  for (const [name, [fields, shown, answer]] of Object.entries(cases)) {
    await pick(page, name);
    for (const [label, value] of Object.entries(fields)) {
      const control = field(page, label);
      if (await control.evaluate((element) => element.matches('select')))
        await control.selectOption({ label: String(value) });
      else await control.fill(String(value));
      await control.blur();
    }
    const card = await submit(page);
    await answer?.(card);
    expect(await outcome(card), name).toBe('done');
    await textOf(card).toMatch(new RegExp(shown));
  }
}

describe.each(Object.entries(TRANSPORTS))('server-everything over %s', (_, server) => {
  test('all that it lists works', { timeout: 180_000 }, async () => {
    const servers = config({ everything: { ...(await server()), roots: [ROOT] } });
    const { page } = await openGangway(servers, { page: { viewport: { width: 1440, height: 1400 } } });
    await pick(page, 'simulate-research-query');
    await pick(page, 'resource-prompt');
    const listed = await tree(page).locator('a:not([href^="#/server"])').allInnerTexts();
    expect(listed.map((text) => text.trim()).sort()).toEqual(Object.keys({ ...TOOLS, ...OTHERS }).sort());

    await pick(page, 'features.md');
    await press(page, 'Subscribe');
    await play(page, TOOLS);
    await play(page, OTHERS);
    expect(await outcome(await runTool(page, 'README.md.gz'))).toBe('done');
    await pick(page, 'features.md');
    await textOf(page.getByRole('region', { name: 'Live contents' })).toMatch(/[1-9]\d* updates?/);
  });
});
