// Loading this begins to run pinned calls again, each time a change of files has restarted their server.

import { bridge } from '../../state/bridge.svelte.ts';
import { hosted } from '../../state/host.svelte.ts';
import { savedCalls, type SavedCall } from '../../state/saved-calls.svelte.ts';
import { attempt } from '../../state/toasts.svelte.ts';
import { watch, type Save } from './watch.svelte.ts';

const KEPT_COMPARISONS = 100;

/** The latest save of each server, and the last run of it that began before that. */
const latest = new Map<string, { save: Save; staleRun: number }>();

export const pinnedOf = (server: string): SavedCall[] =>
  savedCalls.all.filter(({ pinned, request }) => pinned && request.server === server);

/** In the order in which they were saved, since one may read what another writes. */
async function rerun(save: Save, run: number): Promise<void> {
  for (const { id } of pinnedOf(save.server)) {
    const { pinned, last, previous, ignore = [] } = savedCalls.get(id) ?? {};
    if (latest.get(save.server)?.save !== save) return;
    const call = pinned ? await attempt(savedCalls.run(id, 'watch')) : undefined;
    if (call?.failure?.code === 'stopped') {
      // A restart cut it short, so it is nothing to compare with, and is still due.
      savedCalls.update(id, { last, previous });
      if (latest.get(save.server)?.save === save)
        latest.set(save.server, { save: { ...save, stage: 'restarting' }, staleRun: run });
      return;
    }
    if (call && last) watch.earlier.set(call.id, { call: last, ignore });
  }
  for (const id of [...watch.earlier.keys()].slice(0, -KEPT_COMPARISONS)) watch.earlier.delete(id);
}

bridge.on('watch.changed', ({ server, files }) => {
  if (hosted.taken) return;
  const { run, phase } = hosted.state(server);
  watch.save = { server, files, at: Date.now(), stage: 'restarting' };
  // This comes on another socket than the server's state, which may show the new run already.
  latest.set(server, { save: watch.save, staleRun: phase.is === 'starting' ? run - 1 : run });
});

hosted.listen((event) => {
  if (event.type !== 'state') return;
  const { save, staleRun = Infinity } = latest.get(event.server) ?? {};
  const { run, phase } = event.state;
  if (save?.stage !== 'restarting' || run <= staleRun || (phase.is !== 'ready' && phase.is !== 'failed')) return;
  watch.save = { ...save, stage: phase.is === 'ready' ? 'restarted' : 'broken' };
  latest.set(event.server, { save: watch.save, staleRun });
  if (phase.is === 'ready') void rerun(watch.save, run);
});
