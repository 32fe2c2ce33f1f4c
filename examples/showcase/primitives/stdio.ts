// Over stdio a server is a child process. It gets its environment from the host, its stdout is the wire,
// its stderr is for logs, and when it dies the connection dies with it.
import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { HARMLESS_CHANGE, READ_ONLY, textResult } from '../results.ts';

export function addStdioTools(server: McpServer): void {
  server.registerTool(
    'list_env_names',
    {
      description: 'Lists the names of the environment variables that this process was given, but never their values.',
      outputSchema: z.object({ names: z.array(z.string()) }),
      annotations: READ_ONLY,
    },
    () => {
      const names = Object.keys(process.env).sort();
      return { ...textResult(names.join('\n')), structuredContent: { names } };
    },
  );

  server.registerTool(
    'write_stderr',
    {
      description: 'Writes a line to stderr, which is where the logs of a stdio server belong.',
      inputSchema: z.object({ message: z.string().max(200).default('Hello from stderr.') }),
      annotations: READ_ONLY,
    },
    ({ message }) => {
      // Control characters could forge a second line, or steer the terminal of whoever reads the log.
      console.error(message.replace(/\p{Cc}/gu, ' '));
      return textResult('Wrote a line to stderr. It is no part of this result.');
    },
  );

  server.registerTool(
    'print_to_stdout',
    { description: 'Makes the classic mistake: prints a line that is not JSON to stdout.', annotations: READ_ONLY },
    () => {
      // The line is fixed: whoever could choose it could forge a message from this server.
      console.log('Debug: this line is not JSON-RPC, yet it is on the wire.');
      return textResult('Printed a stray line to stdout. Some hosts drop the connection over this.');
    },
  );

  server.registerTool(
    'crash',
    { description: "Ends this server's process with exit code 7, before it replies.", annotations: HARMLESS_CHANGE },
    () =>
      new Promise<never>(() => {
        process.stderr.write('The showcase is crashing on purpose.\n', () => process.exit(7));
      }),
  );
}
