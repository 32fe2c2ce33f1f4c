// A subscriber is told that a resource has changed, not what it has become: it reads the resource again.
import type { McpServer } from '@modelcontextprotocol/server';
import { changes, onChange, type Serving } from '../changes.ts';

const CLOCK = 'showcase://clock';

// `unref` lets the process end with its input, though the clock still ticks.
setInterval(() => changes.publish({ kind: 'resource_updated', uri: CLOCK }), 1000).unref();

export function addSubscription(server: McpServer, serving: Serving): void {
  server.registerResource(
    'clock',
    CLOCK,
    { description: 'The time. Subscribe to it, and it changes every second.', mimeType: 'text/plain' },
    () => ({ contents: [{ uri: CLOCK, mimeType: 'text/plain', text: new Date().toISOString() }] }),
  );

  // In 2026-07-28 a client opens `subscriptions/listen`, and the SDK sends it only what it asked for.
  // In the older protocol the server itself keeps track.
  let wanted = serving.era === 'modern';
  if (serving.era === 'legacy') {
    server.server.setRequestHandler('resources/subscribe', ({ params }) => {
      if (params.uri === CLOCK) wanted = true;
      return {};
    });
    server.server.setRequestHandler('resources/unsubscribe', ({ params }) => {
      if (params.uri === CLOCK) wanted = false;
      return {};
    });
  }

  onChange(server, serving, ({ kind }) => {
    // If sending fails, the client has gone and needs no news.
    if (kind === 'resource_updated' && wanted) server.server.sendResourceUpdated({ uri: CLOCK }).catch(() => {});
  });
}
