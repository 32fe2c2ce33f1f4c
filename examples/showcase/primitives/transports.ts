// The messages are the same on every transport. What differs is how they travel, and this shows it.
import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { READ_ONLY, textResult } from '../results.ts';

const Trip = z.object({
  transport: z.enum(['stdio', 'sse-2024', 'streamable-2025', 'streamable-2026']),
  progress: z.boolean().default(false).describe('Ask for progress reports.'),
  leaveOut: z
    .enum(['Mcp-Session-Id', 'Mcp-Method', 'Mcp-Name'])
    .optional()
    .describe('A header to leave out, to see what the server says.'),
});
export type Trip = z.infer<typeof Trip>;

export function addTransports(server: McpServer): void {
  server.registerTool(
    'trace_transport',
    {
      description: 'Makes one exchange with a small server over a transport, in memory, and prints both directions.',
      inputSchema: Trip,
      annotations: READ_ONLY,
    },
    // Loaded only here, so that a start does not pay for it.
    async (trip) => textResult(await (await import('../trace.ts')).trace(trip)),
  );
}
