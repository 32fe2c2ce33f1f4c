// Many tutorials build a server that speaks plain JSON-RPC, with methods of its own and no `initialize`.
// That is not MCP, but it shows what MCP standardises: here are the same three functions, served that way.
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { PathError, countLines, listDirectory, readBytes } from './folder.ts';

const COUNT_LINES = {
  name: 'project/countLines',
  description: 'Counts the lines in a file of the workspace.',
  parameters: [{ name: 'path', description: 'A file in the workspace.', type: 'string', required: true }],
};

const WithPath = z.object({ path: z.string() });
const ToolCall = z.object({ name: z.literal(COUNT_LINES.name), parameters: WithPath });

export async function answerWithoutHandshake(root: string, method: string, params: unknown): Promise<object> {
  try {
    return await answer(root, method, params);
  } catch (error) {
    if (error instanceof z.ZodError) throw new McpError(ErrorCode.InvalidParams, z.prettifyError(error));
    if (error instanceof PathError) throw new McpError(ErrorCode.InvalidParams, error.message);
    throw error;
  }
}

async function answer(root: string, method: string, params: unknown): Promise<object> {
  switch (method) {
    case 'project/listTools':
      return [COUNT_LINES];
    case 'fs/listDirectory':
      return listDirectory(root, WithPath.parse(params).path);
    case 'fs/readFile':
      return { content: (await readBytes(root, WithPath.parse(params).path)).toString('base64') };
    case 'project/executeTool': {
      const lineCount = await countLines(root, ToolCall.parse(params).parameters.path);
      return { result: { lineCount }, stdout: '', stderr: '' };
    }
    default:
      throw new McpError(ErrorCode.MethodNotFound, `Method not found: ${method}`);
  }
}
