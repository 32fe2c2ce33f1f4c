// What a process has used, from /proc. Loaded into a command with --import, it reports on that command as it exits.
import { readFileSync, writeFileSync } from 'node:fs';

/** `cpu` is in ms, to the nearest 10. `peak` is the most MiB that were ever resident. */
export function usageOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  // Not `resourceUsage().maxRSS`, which starts at the size of the parent.
  const [, kib] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'));
  return { cpu: (Number(fields[11]) + Number(fields[12])) * 10, peak: kib / 1024 };
}

const { USAGE_FILE } = process.env;
if (USAGE_FILE) process.on('exit', () => writeFileSync(USAGE_FILE, JSON.stringify(usageOf(process.pid))));
