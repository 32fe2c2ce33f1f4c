<script lang="ts">
  import Pin from '@lucide/svelte/icons/pin';
  import type { Call } from '../../../shared/calls/call.ts';
  import { confirmed } from '../../state/run.svelte.ts';
  import { savedCalls } from '../../state/saved-calls.svelte.ts';

  let { call }: { call: Call } = $props();

  const saved = $derived(savedCalls.find(call));

  async function toggle(): Promise<void> {
    // Later runs ask nobody, so a destructive tool is confirmed now.
    if (!saved?.pinned && !(await confirmed(call))) return;
    if (saved) savedCalls.update(saved.id, { pinned: !saved.pinned });
    else savedCalls.add(call.name, call, true);
  }
</script>

<button
  class="button quiet small icon"
  aria-label="Pin"
  title="Pin: run this again on each save"
  aria-pressed={saved?.pinned ?? false}
  onclick={toggle}
>
  <Pin fill={saved?.pinned ? 'currentColor' : 'none'} />
</button>
