// An MCP server on @modelcontextprotocol/sdk 1.x, which speaks the protocol up to 2025-11-25.
import { McpServer, ResourceTemplate } from '@modelcontextprotocol/sdk/server/mcp.js';
import { McpError, type Resource } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { countLines, listDirectory, readBytes } from './folder.ts';

// Annotations are hints to the host, which may use them to decide whether to ask before a call.
const annotations = { readOnlyHint: true, openWorldHint: false };
const filePath = z.string().describe('A file in the workspace, such as "welcome.txt".');

const RESOURCE_NOT_FOUND = -32002;

/** Serves the files under `root`. What a tool throws, the SDK sends as a result with `isError: true`. */
export function createWorkspaceServer(root: string): McpServer {
  const server = new McpServer(
    { name: 'workspace', title: 'Workspace', version: '1.0.0' },
    { instructions: 'Reads a small scratch folder. Paths are relative to it: list "." to begin.' },
  );

  server.registerTool(
    'list_directory',
    {
      description: 'Lists the files and folders in a folder of the workspace.',
      inputSchema: { path: z.string().default('.').describe('A folder in the workspace; "." is the top.') },
      outputSchema: { entries: z.array(z.object({ name: z.string(), type: z.enum(['file', 'directory']) })) },
      annotations,
    },
    async ({ path }) => {
      const entries = await listDirectory(root, path);
      const text = entries.map(({ name, type }) => (type === 'directory' ? `${name}/` : name)).join('\n');
      return { content: [{ type: 'text', text }], structuredContent: { entries } };
    },
  );

  server.registerTool(
    'read_file',
    { description: 'Reads a text file of the workspace.', inputSchema: { path: filePath }, annotations },
    async ({ path }) => ({ content: [{ type: 'text', text: (await readBytes(root, path)).toString() }] }),
  );

  server.registerTool(
    'count_lines',
    {
      description: 'Counts the lines in a file of the workspace.',
      inputSchema: { path: filePath },
      outputSchema: { path: z.string(), lineCount: z.number().int() },
      annotations,
    },
    async ({ path }) => {
      const lineCount = await countLines(root, path);
      const text = `${path} has ${lineCount} ${lineCount === 1 ? 'line' : 'lines'}.`;
      return { content: [{ type: 'text', text }], structuredContent: { path, lineCount } };
    },
  );

  // A model chooses to call a tool; a person or the host chooses to attach a resource. The files are both.
  const list = async (): Promise<{ resources: Resource[] }> => ({
    resources: (await listDirectory(root, '.'))
      .filter(({ type }) => type === 'file')
      .map(({ name }) => ({ name, uri: `workspace:///${encodeURIComponent(name)}` })),
  });
  server.registerResource(
    'file',
    new ResourceTemplate('workspace:///{+path}', { list }),
    { description: 'A text file of the workspace.', mimeType: 'text/plain' },
    async (uri, { path }) => {
      const bytes = await readBytes(root, decodeURIComponent(String(path))).catch((error: Error) => {
        throw new McpError(RESOURCE_NOT_FOUND, error.message, { uri: uri.href });
      });
      return { contents: [{ uri: uri.href, mimeType: 'text/plain', text: bytes.toString() }] };
    },
  );

  return server;
}
