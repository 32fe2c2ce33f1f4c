// For `node --import`. Once the file FAULT_FILE names a fault and a part of a path, a write to such a path meets it:
// `kill` is kill -9 when half of the text is written, and `full` a disk with room for that half.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { writeFileSync } = fs;
const leaveRoom = (bytes) => execFileSync('prlimit', [`--pid=${process.pid}`, `--fsize=${bytes}:`]);

// `appendFileSync` comes through here too.
fs.writeFileSync = (path, text, options) => {
  const [fault, part] = fs.readFileSync(process.env.FAULT_FILE, 'utf8').split(' ');
  if (!part || !String(path).includes(part)) return writeFileSync(path, text, options);
  const half = text.slice(0, text.length / 2);
  if (fault === 'kill') {
    writeFileSync(path, half, options);
    process.kill(process.pid, 'SIGKILL');
  }
  leaveRoom((fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0) + half.length);
  try {
    return writeFileSync(path, text, options);
  } finally {
    leaveRoom('unlimited');
  }
};
syncBuiltinESMExports();
