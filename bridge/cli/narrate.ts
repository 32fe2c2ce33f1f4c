// What the terminal says on stderr while a command runs.

import type { Call } from '../../shared/calls/call.ts';
import { NOISE_ADVICE, type Failure } from '../../shared/connection/failure.ts';
import { printable } from '../../shared/content/printable.ts';
import type { Host } from '../../shared/host/host.ts';
import { stringifyJson } from '../../shared/json/json.ts';
import { KIB } from '../../shared/limits.ts';
import type { Frame } from '../../shared/traffic/frame.ts';
import { say } from './terminal-host.ts';

/** Of a server's stderr, logs and noise, unless `--verbose`. */
const SHOWN_LENGTH = 32 * KIB;
/** A start that takes longer says what it is waiting for. */
const PATIENCE_MS = 1500;

export interface NarrationOptions {
  quiet?: boolean;
  verbose?: boolean;
}

export function describeFailure({ message, rpcCode, data, evidence, stderr }: Failure, withStderr = true): string {
  return [
    rpcCode === undefined ? message : `Error ${rpcCode}: ${message}`,
    data !== undefined && stringifyJson(data),
    evidence && `It wrote: ${evidence}`,
    withStderr && stderr?.trim() && `Its stderr ends with:\n${stderr.trimEnd()}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function describeFrame(frame: Frame, verbose: boolean): string | undefined {
  if (frame.kind === 'stderr') return frame.text;
  if (frame.kind === 'noise') return `[${frame.title}] ${frame.text}\n`;
  if (frame.kind === 'log' || (verbose && frame.summary)) return `[${frame.title}] ${frame.summary}\n`;
  return verbose ? `${frame.direction === 'out' ? '->' : '<-'} ${frame.text}\n` : undefined;
}

function describeProgress({ waiting, progress, task }: Call): string | undefined {
  const amount = progress && `Progress ${progress.progress}${progress.total ? ` of ${progress.total}` : ''}`;
  const parts = task ? [`Task ${task.status}`, task.message] : [amount, progress?.message];
  return (waiting?.endsWith('to start') ? undefined : waiting) ?? (parts.filter(Boolean).join(': ') || undefined);
}

/** Returns a way to ask whether all that the servers wrote has been shown. */
export function narrate(host: Host, { quiet = false, verbose = false }: NarrationOptions): () => boolean {
  let room = quiet ? 0 : verbose ? Infinity : SHOWN_LENGTH;
  let advised = false;
  const said = new Map<string, string>();
  const patience = new Map<string, NodeJS.Timeout>();
  const sayOnce = (about: string, text: string | undefined): void => {
    if (!text || said.get(about) === text) return;
    said.set(about, text);
    say(text);
  };

  host.listen((event) => {
    if (event.type === 'state') {
      const { phase } = event.state;
      clearTimeout(patience.get(event.server));
      if (phase.is !== 'starting') return;
      patience.set(event.server, setTimeout(sayOnce, PATIENCE_MS, event.server, `${event.server}: ${phase.waiting}…`));
    } else if (event.type === 'call') {
      if (event.call.state !== 'running') said.delete(event.call.id);
      else if (!quiet || event.call.waiting) sayOnce(event.call.id, describeProgress(event.call));
    } else if (event.type === 'traffic' && event.frame) {
      const text = room > 0 ? describeFrame(event.frame, verbose) : undefined;
      if (text) {
        process.stderr.write(printable(text.slice(0, room)));
        if ((room -= text.length) <= 0) say('\n[The server wrote more. --verbose shows it all.]');
      }
      if (event.frame.kind === 'noise' && !advised) say(`Warning: ${event.server} wrote noise. ${NOISE_ADVICE}`);
      advised ||= event.frame.kind === 'noise';
    }
  });
  return () => room > 0;
}
