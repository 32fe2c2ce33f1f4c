import { createServer } from 'node:http';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { printable } from '../../shared/content/printable.ts';
import { OwnerCredentials } from '../access/credentials.ts';
import { Gate } from '../access/gate.ts';
import type { Bridge } from '../http/bridge.ts';
import { Control } from '../http/control.ts';
import { addCoreRoutes } from '../http/core-routes.ts';
import { listen } from '../http/listen.ts';
import { pageRoute } from '../http/page.ts';
import { Router } from '../http/router.ts';
import { Channels } from '../relay/channels.ts';
import { runUntilSignal } from './exit.ts';
import { serveFeatures } from './serve-features.ts';
import { DIST, loadServers, type SourceOptions } from './sources.ts';

export interface ServeOptions extends SourceOptions {
  port?: number;
  host?: string;
  open: boolean;
  json?: boolean;
}

async function openBrowser(url: string): Promise<void> {
  try {
    (await (await import('open')).default(url)).on('error', () => {});
  } catch {
    console.error('No browser could be opened. Open the link yourself.');
  }
}

/** Puts the bridge together, and serves until a signal comes. */
export async function serve(options: ServeOptions): Promise<void> {
  const { registry, launcher } = loadServers(options);
  const owner = new OwnerCredentials();
  const gate = new Gate((token) => owner.identify(token));
  const router = new Router(gate);
  const server = createServer();
  router.serve(server);

  const host = options.host ?? '127.0.0.1';
  const port = await listen(server, host, options.port, registry.key);
  const shown = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : isIPv6(host) ? `[${host}]` : host;
  for (const name of [shown, 'localhost', '127.0.0.1', '[::1]']) gate.allow(`http://${name}:${port}`);
  const url = `http://${shown}:${port}/`;

  const bridge: Bridge = { registry, launcher, channels: new Channels(), control: new Control(), router, gate, url };
  addCoreRoutes(bridge, owner, (name, person) => launcher.source(name, person));
  await serveFeatures(bridge, options);
  router.routes.push(pageRoute(join(DIST, 'web')));
  runUntilSignal();

  const link = `${url}#token=${owner.token}`;
  if (options.json) console.log(JSON.stringify({ url: link, token: owner.token }));
  else {
    console.log(`Gangway is ready: ${link}`);
    console.error(
      printable(`Servers: ${registry.names().join(', ')}. Keep the link to yourself. Ctrl-C stops everything.`),
    );
  }
  if (options.open) void openBrowser(`${url}#code=${owner.issueCode()}`);
}
