import type { Finding } from './report.ts';

const SPECIFIED = /^[\w.-]{1,128}$/;
/** What every model provider takes as the name of a function. */
const PORTABLE_LENGTH = 64;

export function checkName(server: string, name: string): Finding[] {
  const found = (level: Finding['level'], reason: string, fix: string): Finding[] => [
    { level, subject: name, reason, fix },
  ];
  const rename = `Rename it, such as to ${name.replace(/[^\w-]+/g, '_').slice(0, PORTABLE_LENGTH) || 'tool'}.`;
  const qualified = `mcp__${server}__${name}`;
  if (!SPECIFIED.test(name))
    return found('fail', 'A name has 1 to 128 characters: ASCII letters, digits, _, - and a dot.', rename);
  if (name.includes('.'))
    return found('warn', 'MCP allows a dot, but model providers refuse it unless the host renames the tool.', rename);
  if (qualified.length <= PORTABLE_LENGTH) return [];
  return found(
    'warn',
    `Hosts offer it to a model as ${qualified}, which has ${qualified.length} characters. Some providers take ${PORTABLE_LENGTH}.`,
    'Shorten the tool’s name, or the server’s.',
  );
}
