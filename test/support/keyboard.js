/** For NODE_OPTIONS: Gangway takes its pipes for a terminal, so that a test can type at the console. */
export const AS_TERMINAL = '--import=data:text/javascript,process.stdin.isTTY=process.stderr.isTTY=true';
