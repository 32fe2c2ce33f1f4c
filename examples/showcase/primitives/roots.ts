// Roots are the folders that a host would like a server to work in. They are advice, not a sandbox.
// 2026-07-28 deprecates them in favour of plain arguments, but they still work.
import { inputRequired, inputResponse, type McpServer } from '@modelcontextprotocol/server';
import { READ_ONLY, textResult } from '../results.ts';

export function addRoots(server: McpServer): void {
  server.registerTool(
    'list_roots',
    { description: 'Asks the host for its roots, and repeats them. It opens none of them.', annotations: READ_ONLY },
    ({ mcpReq }) => {
      const answer = inputResponse(mcpReq.inputResponses, 'roots');
      if (answer.kind !== 'roots') return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
      return textResult(answer.roots.map(({ uri }) => uri).join('\n') || 'The host has no roots.');
    },
  );
}
