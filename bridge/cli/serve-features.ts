import { serveApps } from '../apps/serve-apps.ts';
import { serveAuthor } from '../author/serve-author.ts';
import { serveConfig } from '../config/requests.ts';
import { serveLessons } from '../lessons/serve-lessons.ts';
import { serveChat } from '../llm/serve-chat.ts';
import type { BridgeWithRoom } from '../room/room.ts';
import { serveSandbox } from '../sandbox/serve-sandbox.ts';
import { serveRecordings } from '../recording/serve-recordings.ts';

/** Plugs each feature into a bridge. Each reads the command-line options that it declared. */
export async function serveFeatures(bridge: BridgeWithRoom, options: object): Promise<void> {
  serveConfig(bridge);
  serveSandbox(bridge);
  serveRecordings(bridge, options);
  bridge.launcher.remotes.serve(bridge);
  for (const serveFeature of [serveApps, serveChat, serveAuthor, serveLessons]) await serveFeature(bridge, options);
}
