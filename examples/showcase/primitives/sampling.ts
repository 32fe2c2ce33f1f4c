// With sampling a server borrows the host's model, and needs no key of its own. The host may show the
// request to a person, change it or refuse it. 2026-07-28 deprecates sampling, but it still works.
import { inputRequired, inputResponse, type McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { READ_ONLY, textResult } from '../results.ts';

export function addSampling(server: McpServer): void {
  server.registerTool(
    'write_haiku',
    {
      description: "Asks the host's model for a haiku. With no model at hand, you can answer in its place.",
      inputSchema: z.object({ topic: z.string().min(1).max(100).default('the sea') }),
      annotations: READ_ONLY,
    },
    ({ topic }, { mcpReq }) => {
      const answer = inputResponse(mcpReq.inputResponses, 'haiku');
      if (answer.kind !== 'sampling') {
        const haiku = inputRequired.createMessage({
          systemPrompt: 'Answer with the poem alone.',
          messages: [{ role: 'user', content: { type: 'text', text: `Write a haiku about ${topic}.` } }],
          maxTokens: 100,
        });
        return inputRequired({ inputRequests: { haiku } });
      }
      const { content, model } = answer.result;
      const poem = [content].flat().map((block) => (block.type === 'text' ? block.text : `[${block.type}]`));
      return textResult(`${poem.join('\n')}\n\nWritten by ${model}.`);
    },
  );
}
