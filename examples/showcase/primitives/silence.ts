// Nothing obliges a server to answer in time, so a client needs a timeout. When it runs out, the client cancels.
import { once } from 'node:events';
import type { McpServer } from '@modelcontextprotocol/server';
import { READ_ONLY, textResult } from '../results.ts';

export function addSilence(server: McpServer): void {
  server.registerTool(
    'never_answer',
    { description: 'Stays silent until the client gives up.', annotations: READ_ONLY },
    async ({ mcpReq }) => {
      await once(mcpReq.signal, 'abort');
      return textResult('This is never sent: a cancelled request gets no reply.');
    },
  );
}
