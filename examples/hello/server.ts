// The smallest useful MCP server: one tool. It knows nothing of transports and imports nothing from Node,
// so the same code runs in a process over stdio and inside a web page over the in-memory transport.
import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

export function createHelloServer(): McpServer {
  const server = new McpServer({ name: 'hello', title: 'Hello', version: '1.0.0' });

  server.registerTool(
    'hello_world',
    {
      // A model picks a tool by its description, and fills in the arguments from the input schema.
      description: 'Greets someone by name, and tells them the date.',
      inputSchema: z.object({ name: z.string().min(1).max(200).describe('Who to greet.') }),
      outputSchema: z.object({ name: z.string(), message: z.string(), date: z.string().describe('ISO 8601, in UTC.') }),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    ({ name }) => {
      const greeting = { name, message: `Hello, ${name}!`, date: new Date().toISOString() };
      // `content` is for people and models to read; `structuredContent` is for programs.
      return {
        content: [{ type: 'text', text: `${greeting.message} It is now ${greeting.date}.` }],
        structuredContent: greeting,
      };
    },
  );

  return server;
}
