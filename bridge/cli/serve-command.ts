import type { Command } from 'commander';
import type { ServeOptions } from './serve.ts';
import { integerFrom, withSourceOptions } from './sources.ts';

/** Gives the program its own job: serving the page. */
export function addServeCommand(program: Command): void {
  withSourceOptions(program)
    .option(
      '--port <n>',
      'the port; 0 takes any free one (default: the one this config last had)',
      integerFrom(0, 65535),
    )
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--no-open', 'do not open the browser')
    .option('--json', 'print {"url","token"} as one line when ready')
    .action(async (options: ServeOptions) => (await import('./serve.ts')).serve(options));
}
