import { join } from 'node:path';
import { config, entry, ROOT } from './gangway.js';
import { openGangway } from './page.ts';

export const ERAS = ['modern', 'legacy'];

export const showcaseEntry = (handshake, extra) =>
  entry([process.execPath, join(ROOT, 'dist/examples/showcase.js')], { handshake, ...extra });

/** The owner's page, with the showcase held to one era. `extra` goes in its entry, `top` beside `mcpServers`. */
export const openShowcase = (era, extra, top) => openGangway(config({ showcase: showcaseEntry(era, extra) }, top));

export const press = (within, name) => within.getByRole('button', { name, exact: true }).click();
