// In 2026-07-28 a list or a read says how long it stays fresh (`ttlMs`), and whether a cache may give it
// to other people (`cacheScope`). Older clients are sent no hints.
import type { McpServer, ServerOptions } from '@modelcontextprotocol/server';

const FOR_AN_HOUR = { ttlMs: 3_600_000, cacheScope: 'public' } as const;

/** These lists never change. What is not named here is stale at once. */
export const cacheHints: ServerOptions['cacheHints'] = {
  'prompts/list': FOR_AN_HOUR,
  'resources/templates/list': FOR_AN_HOUR,
};

export function addCachedResource(server: McpServer): void {
  server.registerResource(
    'cached-time',
    'showcase://cached-time',
    {
      description: 'The time of the read. A client may reuse it for 10 seconds.',
      mimeType: 'text/plain',
      cacheHint: { ttlMs: 10_000, cacheScope: 'private' },
    },
    (uri) => ({ contents: [{ uri: uri.href, mimeType: 'text/plain', text: new Date().toISOString() }] }),
  );
}
