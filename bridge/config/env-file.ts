// The syntax of Node's `--env-file`. `util.parseEnv` is not used, since it misreads stray spaces and says nothing: Node
// 20 loses the variable after an indented comment, and Node 24 takes the line after `NAME= ` for its value.

const ASSIGNMENT = /^[^\S\n]*(?:export[^\S\n]+)?([^\s=#]+)[^\S\n]*=[^\S\n]*(?:(["'`])([^]*?)\2|([^#\n]*))/gm;

export function parseEnvFile(text: string): Record<string, string> {
  const found = [...text.replace(/\r\n?/g, '\n').matchAll(ASSIGNMENT)];
  return Object.fromEntries(
    found.map(([, name, quote, quoted = '', bare]) => [
      name,
      bare?.trim() ?? (quote === '"' ? quoted.replaceAll('\\n', '\n') : quoted),
    ]),
  );
}
