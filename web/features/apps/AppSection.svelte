<!-- A tool's app on its card. It starts by itself once, for a call made on this page, and otherwise when asked. -->
<script lang="ts" module>
  const shownBefore = new Set<string>();
</script>

<script lang="ts">
  import AppWindow from '@lucide/svelte/icons/app-window';
  import { onMount } from 'svelte';
  import type { Call } from '../../../shared/calls/call.ts';
  import Load from '../../parts/Load.svelte';
  import { lazy } from '../../state/features.ts';
  import { runningApps } from '../../state/running-apps.ts';

  let { call }: { call: Call } = $props();

  const frame = lazy(() => import('./AppFrame.svelte'));
  let running = $state(false);
  let problem = $state<string>();

  onMount(() => {
    running = call.origin !== 'watch' && call.startedAt > performance.timeOrigin && !shownBefore.has(call.id);
    shownBefore.add(call.id);
  });

  const id = $derived(call.id);
  $effect(() => {
    if (!running) return;
    const held = id;
    runningApps.add(held);
    return () => runningApps.delete(held);
  });

  function onclose(why?: string): void {
    running = false;
    problem = why;
  }
</script>

{#if running}
  <Load component={frame} props={{ call, onclose }} />
{:else}
  {#if problem}<p class="notice warn">This tool's app cannot be shown, so here is its plain result. {problem}</p>{/if}
  <div><button class="button small" onclick={() => (running = true)}><AppWindow />Start the app</button></div>
{/if}
