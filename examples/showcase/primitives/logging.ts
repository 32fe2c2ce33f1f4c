// Log messages travel as notifications, and the client picks the lowest level that it wants: in 2026-07-28
// with each request (and it gets none unless it asks), and before that with `logging/setLevel`.
import type { McpServer } from '@modelcontextprotocol/server';
import { READ_ONLY, textResult } from '../results.ts';

const LEVELS = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency'] as const;

export function addLogging(server: McpServer): void {
  server.registerTool(
    'write_logs',
    { description: 'Logs one message at each of the eight levels.', annotations: READ_ONLY },
    async ({ mcpReq }) => {
      for (const level of LEVELS) await mcpReq.log(level, `A message at level ${level}.`, 'showcase');
      return textResult('Logged at eight levels. Only those that the client asked for were sent.');
    },
  );
}
