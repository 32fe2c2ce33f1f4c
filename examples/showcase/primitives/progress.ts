// A slow tool reports its progress, and stops when the client cancels.
import { setTimeout as sleep } from 'node:timers/promises';
import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { READ_ONLY, textResult } from '../results.ts';

export function addProgress(server: McpServer): void {
  server.registerTool(
    'count_slowly',
    {
      description: 'Counts with a pause before each number, and reports its progress. Try cancelling it.',
      inputSchema: z.object({
        to: z.number().int().min(1).max(30).default(10).describe('The number to count to.'),
        pauseMs: z.number().int().min(0).max(2000).default(500).describe('The pause, in milliseconds.'),
      }),
      annotations: READ_ONLY,
    },
    async ({ to, pauseMs }, { mcpReq }) => {
      // A client that wants progress sends a token, and each report quotes it.
      const progressToken = mcpReq._meta?.progressToken;
      for (let progress = 1; progress <= to; progress++) {
        // Cancelling aborts the signal, so this throws. A cancelled request gets no reply.
        await sleep(pauseMs, undefined, { signal: mcpReq.signal });
        if (progressToken === undefined) continue;
        await mcpReq.notify({
          method: 'notifications/progress',
          params: { progressToken, progress, total: to, message: `${progress} of ${to}` },
        });
      }
      return textResult(`Counted to ${to}.`);
    },
  );
}
