<script lang="ts">
  import { messageOf } from '../../../shared/errors.ts';
  import type { Outline } from '../../../shared/recording/outline.ts';
  import { href } from '../../state/route.svelte.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import { formatCount } from '../../ui/format.ts';
  import CallRows from './CallRows.svelte';
  import { exportCalls, findCalls } from './export.ts';
  import { exporting } from './exporting.svelte.ts';

  const closed = new AbortController();
  let found = $state.raw<Outline[]>();
  let leftOut = $state.raw(new Set<string>());
  let done = $state<number>();
  let problem = $state('');
  let lastClicked = 0;
  const chosen = $derived((found ?? []).map(({ id }) => id).filter((id) => !leftOut.has(id)));

  function onclose(): void {
    closed.abort();
    exporting.open = false;
  }

  function choose(rows: Outline[] | undefined, wanted: boolean): void {
    const next = new Set(leftOut);
    for (const { id } of rows ?? []) next[wanted ? 'delete' : 'add'](id);
    leftOut = next;
  }

  function toggle({ shiftKey, currentTarget }: MouseEvent & { currentTarget: HTMLInputElement }, at: number): void {
    const from = shiftKey ? lastClicked : at;
    choose(found?.slice(Math.min(from, at), Math.max(from, at) + 1), currentTarget.checked);
    lastClicked = at;
  }

  async function save(): Promise<void> {
    [done, problem] = [0, ''];
    try {
      await exportCalls(chosen.toReversed(), closed.signal, (count) => (done = count));
      if (!closed.signal.aborted) onclose();
    } catch (error) {
      [done, problem] = [undefined, `Nothing was saved. ${messageOf(error)}`];
    }
  }
</script>

<Dialog title="Export a recording" {onclose} width="44rem">
  <p class="muted">
    The file <a href={href('recording')} onclick={onclose}>opens in this page</a> with no server, and
    <code>gangway replay</code> runs it as a test. The servers’ secrets are masked. Read it before you share it.
  </p>
  <CallRows find={findCalls} bind:found>
    {#snippet control({ id }, at)}
      <input type="checkbox" checked={!leftOut.has(id)} onclick={(event) => toggle(event, at)} />
    {/snippet}
  </CallRows>
  {#if problem}<p class="notice danger" role="alert">{problem}</p>{/if}
  <div class="row">
    <button class="button quiet small" onclick={() => choose(found, true)}>All</button>
    <button class="button quiet small" onclick={() => choose(found, false)}>None</button>
    <span class="grow muted small ellipsis">
      {#if done !== undefined}{done} of {chosen.length}…{:else if matchMedia('(pointer: fine)').matches}Shift-click
        chooses a range.{/if}
    </span>
    <button class="button primary" disabled={!chosen.length || done !== undefined} onclick={save}>
      Export {formatCount(chosen.length, 'call')}
    </button>
  </div>
</Dialog>
