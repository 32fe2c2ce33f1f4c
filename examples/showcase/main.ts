// node showcase.js                 serves over stdio
// node showcase.js --http [PORT]   serves over Streamable HTTP on 127.0.0.1, and prints its URL
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { createShowcaseServer } from './server.ts';

const [flag, port = '0', ...rest] = process.argv.slice(2);

if (flag === undefined) {
  serveStdio(({ era }) => createShowcaseServer({ era, transport: 'stdio' }));
} else if (flag === '--http' && /^\d+$/.test(port) && Number(port) <= 65535 && rest.length === 0) {
  // Loaded only here, so that a start over stdio does not pay for it.
  const { serveHttp } = await import('./http.ts');
  serveHttp(Number(port));
} else {
  console.error('Usage: showcase [--http [PORT]], where PORT is 0 to 65535. Without a port, any free one is taken.');
  process.exitCode = 2;
}
