<!-- How a call that ran by itself differs from the run before it. -->
<script lang="ts">
  import type { Call } from '../../../shared/calls/call.ts';
  import type { Change } from '../../../shared/diff/diff.ts';
  import { messageOf } from '../../../shared/errors.ts';
  import { compareRuns } from '../../state/saved-calls.svelte.ts';
  import DiffView from '../../ui/DiffView.svelte';
  import { watch } from './watch.svelte.ts';

  let { call }: { call: Call } = $props();

  function compare(after: Call): Promise<Change[]> {
    const { call: before = after, ignore } = watch.earlier.get(after.id) ?? {};
    return compareRuns(before, after, ignore);
  }
</script>

{#await compare(call) then changes}
  {#if changes.length}<p class="muted small">Changed since the run before</p>{/if}
  <DiffView {changes} same="The same as the run before." />
{:catch error}
  <p class="muted">It cannot be compared with the run before. {messageOf(error)}</p>
{/await}
