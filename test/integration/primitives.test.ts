import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { quote } from 'shlex';
import { describe, expect, test } from 'vitest';
import { config, entry, fixture, gangway, GANGWAY, later, ROOT, scratch } from '../support/gangway.js';
import { ERAS, showcaseEntry } from '../support/showcase.ts';

/** The `script` of util-linux gives a command a terminal. */
const hasPty = /util-linux/.test(spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout ?? '');

/** Runs a command on a terminal, and types each reply once its prompt has shown. Returns all that was shown. */
async function converse(args, replies) {
  const command = [process.execPath, GANGWAY, ...args].map(quote).join(' ');
  const child = spawn('script', ['-qec', command, '/dev/null'], { env: { ...process.env, GANGWAY_HOME: scratch() } });
  const closed = once(child, 'close');
  later(() => child.kill());
  let shown = '';
  let from = 0;
  child.stdout.setEncoding('utf8').on('data', (text) => (shown += text));
  for (const [prompt, typed] of replies) {
    await expect.poll(() => shown.slice(from)).toContain(prompt);
    from = shown.length;
    child.stdin.write(typed);
  }
  await closed;
  return shown;
}

describe.each(ERAS)('the terminal, in the %s era', (era) => {
  const showcase = () => config({ showcase: showcaseEntry(era, { roots: [ROOT] }) });
  const run = (command, ...words) => gangway([command, ...showcase(), ...words]);

  test('reads resources and gets prompts', async () => {
    expect(JSON.parse((await run('read', 'showcase://planets/Mars')).stdout).name).toBe('Mars');
    const bytes = JSON.parse((await run('read', 'showcase', 'showcase://bytes.bin', '--json')).stdout);
    expect(Buffer.from(bytes.contents[0].blob, 'base64')).toHaveLength(256);
    expect(await run('read', 'showcase://nothing')).toMatchObject({ code: 1, stdout: '' });
    expect((await run('prompt', 'plan_moon_trip', 'planet=Mars', 'moon=1')).stdout).toMatch(
      /user[^]*on 1, a moon of Mars[^]*assistant/,
    );
  });

  test('declines with nobody to ask, but gives roots and follows a task', async () => {
    expect(await run('call', 'order_drink')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('you chose to decline'),
      stderr: expect.stringContaining('showcase asks: What would you like to drink?'),
    });
    expect((await run('call', 'write_haiku')).code).not.toBe(0);
    expect(await run('call', 'list_roots')).toMatchObject({ stdout: expect.stringContaining('file://'), stderr: '' });
    expect((await run('call', 'brew_tea', 'seconds=0.2')).stdout).toContain('Your tea is ready.');
  });

  test.runIf(hasPty)('asks a form on a TTY, until each value fits', async () => {
    const shown = await converse(
      ['call', ...showcase(), 'order_drink'],
      [
        ['Answer it?', 'y\n'],
        ['Your name', 'Ada\n'],
        ['Drink (tea, coffee, cocoa)', 'milk\n'],
        ['Drink (', 'tea\n'],
        ['Sugars (default 0)', '\n'],
        ['Iced', 'true\n'],
        ['Send {', 'y\n'],
      ],
    );
    expect(shown).toMatch(/Must be one of[^]*One iced tea for Ada\. Sugars: 0\./);
  });
});

test.runIf(hasPty)('Ctrl-D cancels a question, and a page is shown with its host', async () => {
  const words = ['call', ...config({ showcase: showcaseEntry('modern') })];
  expect(await converse([...words, 'order_drink'], [['Answer it?', '\x04']])).toContain('you chose to cancel');
  expect(await converse([...words, 'visit_page'], [['Will you open it?', 'y\n']])).toMatch(
    /host is example\.com[^]*You agreed/,
  );
});

test('the error -32042 names its page', async () => {
  const { code, stderr } = await gangway(['call', ...config({ shop: entry(fixture('asking', 'legacy')) }), 'pay']);
  expect(stderr).toContain('shop needs you to open a page first: Pay here\nhttps://pay.test/a?b=1');
  expect(code).toBe(1);
});

test.runIf(hasPty)('in a chat on a TTY the call, the sampling request and its reply are each approved', async () => {
  const words = ['chat', '--mock', 'write_haiku topic=rain', ...config({ showcase: showcaseEntry('legacy') })];
  const approving = (last) =>
    converse(words, [
      ['Allow it?', 'y\n'],
      ['Let it answer?', 'y\n'],
      ['Send that to showcase?', last],
    ]);
  expect(await approving('y\n')).toContain('Written by mock');
  expect(await approving('n\n')).not.toContain('Written by mock');
});
