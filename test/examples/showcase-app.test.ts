import { AppBridge } from '@modelcontextprotocol/ext-apps/app-bridge';
import { expect, test } from 'vitest';
import { openPage } from '../support/page.ts';
import { connect, overStdio } from './clients.ts';

test('the dice view works with the apps SDK, and a browser decodes the media', async () => {
  const client = await connect(overStdio('showcase'), '2026-07-28');
  const page = await openPage('about:blank');

  // The host's side runs here, and the page only carries messages to and from the frame.
  const transport: any = {
    start: async () => {},
    close: async () => {},
    send: (message) => page.evaluate((message) => frames[0].postMessage(message, '*'), message),
  };
  await page.exposeFunction('toHost', (message) => transport.onmessage(message));
  const host = new AppBridge(
    null,
    { name: 'test', version: '1.0.0' },
    { serverTools: {} },
    { hostContext: { theme: 'dark' } },
  );
  const rolls: any[] = [];
  const roll = async (params) => rolls[rolls.push(await client.callTool(params)) - 1];
  let height = 0;
  host.oncalltool = roll;
  host.onsizechange = (size) => (height = size.height ?? 0);
  host.oninitialized = async () => {
    await host.sendToolInput({ arguments: { count: 3 } });
    await host.sendToolResult(await roll({ name: 'roll_dice', arguments: { count: 3 } }));
  };
  await host.connect(transport);

  const tool: any = (await client.listTools()).tools.find(({ name }) => name === 'roll_dice');
  const [view]: any[] = (await client.readResource({ uri: tool._meta.ui.resourceUri })).contents;
  await page.evaluate((srcdoc) => {
    addEventListener('message', ({ data }) => (globalThis as any).toHost(data));
    document.body.append(
      Object.assign(document.createElement('iframe'), { sandbox: 'allow-scripts', width: 500, srcdoc }),
    );
  }, view.text);

  const frame = page.frameLocator('iframe');
  const dice = async () => (await frame.locator('#dice span').allTextContents()).map(Number);
  await expect.poll(dice).toHaveLength(3);
  await frame.getByRole('button', { name: 'Roll again' }).click();
  await expect.poll(() => rolls[1]?.structuredContent.dice).toHaveLength(3);
  await expect.poll(dice).toEqual(rolls[1].structuredContent.dice);
  expect(height).toBeGreaterThan(0);

  const media = async (name: string) => ((await client.callTool({ name, arguments: {} })).content[0] as any).data;
  const decoded = await page.evaluate(
    async ([png, wav]) => {
      const blob = (base64: string) => new Blob([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))]);
      const sound = await new OfflineAudioContext(1, 1, 8000).decodeAudioData(await blob(wav).arrayBuffer());
      return { pixels: (await createImageBitmap(blob(png))).width, seconds: sound.duration };
    },
    [await media('draw_checkerboard'), await media('play_tone')],
  );
  expect(decoded).toEqual({ pixels: 192, seconds: 1 });
});
