// Playwright drives only its own builds of Firefox and WebKit. These are the system's, over BiDi and WebDriver.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect } from 'vitest';
import { WebSocket } from 'ws';
import { freePort } from '../bench/processes.js';
import { later, scratch } from '../support/gangway.js';

export interface Driver {
  version: string;
  open(url: string): Promise<unknown>;
  reload(): Promise<unknown>;
  /** The expression must give a string. */
  evaluate(expression: string): Promise<string>;
  /** Real input, as WebDriver's action sequences. */
  perform(actions: object[]): Promise<unknown>;
}

/** With a home and a process group of its own, so that nothing of it outlives the test. */
function start(command, args) {
  const env = { PATH: process.env.PATH, HOME: scratch(), LANG: 'C.UTF-8' };
  const child = spawn(command, args(env.HOME), { env, detached: true, stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  later(async () => {
    if (child.pid && child.exitCode === null) process.kill(-child.pid, 'SIGTERM');
    await closed;
  });
  return child;
}

const through = (proxy) => ({ proxyType: 'manual', httpProxy: proxy, sslProxy: proxy, noProxy: ['127.0.0.1'] });

export async function firefox(proxy): Promise<Driver> {
  const child = start('firefox-esr', (home) => ['--headless', '--profile', home, '--remote-debugging-port', '0']);
  const address = await new Promise((resolve, reject) => {
    createInterface(child.stderr).on('line', (line) => /BiDi listening/.test(line) && resolve(line.split(' ').at(-1)));
    child.on('error', reject).on('exit', (code) => reject(new Error(`Firefox exited with ${code}.`)));
  });
  const socket = new WebSocket(`${address}/session`).on('error', () => {});
  await once(socket, 'open');
  socket.on('message', (data) => {
    const reply = JSON.parse(String(data));
    socket.emit(`reply ${reply.id}`, reply);
  });
  let id = 0;
  async function send(method, params) {
    socket.send(JSON.stringify({ id: ++id, method, params }));
    const [{ type, message, result }] = await once(socket, `reply ${id}`);
    if (type === 'error' || result.type === 'exception') throw new Error(message ?? result.exceptionDetails.text);
    return result;
  }
  const { capabilities } = await send('session.new', { capabilities: { alwaysMatch: { proxy: through(proxy) } } });
  const { context } = await send('browsingContext.create', { type: 'tab' });
  return {
    version: `Firefox ${capabilities.browserVersion}`,
    open: (url) => send('browsingContext.navigate', { context, url, wait: 'complete' }),
    reload: () => send('browsingContext.reload', { context, wait: 'complete' }),
    evaluate: async (expression) =>
      (await send('script.evaluate', { expression, target: { context }, awaitPromise: false })).result.value,
    perform: (actions) => send('input.performActions', { context, actions }),
  };
}

export async function webkit(proxy): Promise<Driver> {
  const port = await freePort();
  start('xvfb-run', () => ['--auto-servernum', 'WebKitWebDriver', `--port=${port}`]).stderr.resume();
  async function send(path, body?) {
    const request = body && { method: 'POST', body: JSON.stringify(body) };
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, request);
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }
  await expect.poll(() => send('status')).toBeDefined();
  const { sessionId, capabilities } = await send('session', {
    capabilities: { alwaysMatch: { proxy: through(proxy) } },
  });
  const inSession = (path, body = {}) => send(`session/${sessionId}/${path}`, body);
  return {
    version: `WebKitGTK ${capabilities.browserVersion}`,
    open: (url) => inSession('url', { url }),
    reload: () => inSession('refresh'),
    evaluate: (expression) => inSession('execute/sync', { script: `return ${expression}`, args: [] }),
    perform: (actions) => inSession('actions', { actions }),
  };
}
