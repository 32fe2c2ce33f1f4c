// Over HTTP one process has many clients, and each gets an McpServer of its own. So what can change
// lives outside the McpServer, and each change is announced on this bus.
import { InMemoryServerEventBus, type McpServer, type ServerEvent } from '@modelcontextprotocol/server';

export interface Serving {
  /** `modern` is protocol 2026-07-28; `legacy` is 2025-11-25 and older. */
  era: 'modern' | 'legacy';
  transport: 'stdio' | 'http';
}

export const changes = new InMemoryServerEventBus();

/** Calls `listener` on each change, for as long as the server's connection lasts. */
export function onChange(server: McpServer, serving: Serving, listener: (event: ServerEvent) => void): void {
  // Such a server lasts for one request. The SDK itself feeds `subscriptions/listen` streams from the bus.
  if (serving.era === 'modern' && serving.transport === 'http') return;

  const stop = changes.subscribe(listener);
  const earlier = server.server.onclose;
  server.server.onclose = () => {
    stop();
    earlier?.();
  };
}
