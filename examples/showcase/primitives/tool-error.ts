// A tool that fails still returns a result, marked `isError`, so that a model can read why and try again.
// A JSON-RPC error is for a request that makes no sense, such as a call of a tool that does not exist.
import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { READ_ONLY, textResult } from '../results.ts';

export function addToolError(server: McpServer): void {
  server.registerTool(
    'divide',
    {
      description: 'Divides one number by another. Divide by 0 to see how a tool reports a failure.',
      inputSchema: z.object({ dividend: z.number(), divisor: z.number() }),
      annotations: READ_ONLY,
    },
    ({ dividend, divisor }) =>
      divisor === 0
        ? { ...textResult('Cannot divide by zero. Choose another divisor.'), isError: true }
        : textResult(String(dividend / divisor)),
  );
}
