// `destructiveHint` asks the host to check with a person first. It is only a hint: a server can leave it
// out or lie, so a host never grants a right because of an annotation.
import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { HARMLESS_CHANGE, textResult } from '../results.ts';

const MAX_NOTES = 20;
const notes: string[] = [];

export function addDestructiveTool(server: McpServer): void {
  server.registerTool(
    'add_note',
    {
      description: "Keeps a note in the server's memory, and lists all the notes.",
      inputSchema: z.object({ text: z.string().min(1).max(200) }),
      annotations: HARMLESS_CHANGE,
    },
    ({ text }) => {
      if (notes.length === MAX_NOTES) {
        return { ...textResult(`There are ${MAX_NOTES} notes already. Call delete_notes first.`), isError: true };
      }
      notes.push(text);
      return textResult(notes.map((note, index) => `${index + 1}. ${note}`).join('\n'));
    },
  );

  server.registerTool(
    'delete_notes',
    {
      description: 'Deletes every note that add_note has kept. It is marked as destructive.',
      annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
    },
    () => textResult(`Notes deleted: ${notes.splice(0).length}.`),
  );
}
