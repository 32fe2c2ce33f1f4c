// An MCP App is a tool that names a view: an HTML resource that the host shows in a sandboxed frame.
// A host that knows nothing of apps ignores `_meta.ui`, and shows the plain result.
import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { READ_ONLY } from '../results.ts';
import html from './app.html?raw';

const VIEW = 'ui://showcase/dice.html';
const mimeType = 'text/html;profile=mcp-app';

export function addApp(server: McpServer): void {
  server.registerTool(
    'roll_dice',
    {
      description: 'Rolls dice, and shows them in an app with a button that rolls again.',
      inputSchema: z.object({ count: z.number().int().min(1).max(6).default(2).describe('How many dice.') }),
      outputSchema: z.object({ dice: z.array(z.number().int()), total: z.number().int() }),
      annotations: READ_ONLY,
      _meta: { ui: { resourceUri: VIEW } },
    },
    ({ count }) => {
      const dice = Array.from({ length: count }, () => 1 + Math.floor(Math.random() * 6));
      const total = dice.reduce((sum, die) => sum + die);
      return {
        content: [{ type: 'text', text: `Rolled ${dice.join(', ')}. Total: ${total}.` }],
        structuredContent: { dice, total },
      };
    },
  );

  server.registerResource('dice.html', VIEW, { description: 'The view of roll_dice.', mimeType }, () => ({
    contents: [{ uri: VIEW, mimeType, text: html }],
  }));
}
