// node workspace.js [FOLDER]
//
// Serves a scratch copy of the sample folder over stdio. The copy is kept in FOLDER, which is filled
// only if it is empty. Without FOLDER, the copy is temporary.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { ServerResult } from '@modelcontextprotocol/sdk/types.js';
import { answerWithoutHandshake } from './no-handshake.ts';
import { createWorkspaceServer } from './server.ts';

// The build writes this program to workspace.js, and the sample beside it.
const SAMPLE = join(import.meta.dirname, 'workspace', 'sample');

function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'gangway-workspace-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  // Left alone, a signal ends the process without an 'exit' event.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit());
  return folder;
}

const folder = process.argv[2] ?? temporaryFolder();
mkdirSync(folder, { recursive: true, mode: 0o700 });
const root = realpathSync.native(folder);
try {
  if (readdirSync(root).length === 0) cpSync(SAMPLE, root, { recursive: true });
} catch (error) {
  // The code alone: guests see this stderr, and the error's own text names paths.
  console.error(`The sample files could not be copied (${(error as NodeJS.ErrnoException).code}).`);
  process.exit(1);
}

const server = createWorkspaceServer(root);
// The SDK hands over every method that it does not know, and sends the answer as it is.
server.server.fallbackRequestHandler = ({ method, params }) =>
  answerWithoutHandshake(root, method, params) as Promise<ServerResult>;

// Only stdin keeps the process alive, so it ends when the host closes that pipe.
await server.connect(new StdioServerTransport());
