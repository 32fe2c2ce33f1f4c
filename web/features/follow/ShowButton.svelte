<script lang="ts">
  import Presentation from '@lucide/svelte/icons/presentation';
  import type { Call } from '../../../shared/calls/call.ts';
  import { showToRoom } from '../../state/presenting.ts';
  import { attempt, toast } from '../../state/toasts.svelte.ts';

  let { call }: { call: Call } = $props();
</script>

<button
  class="button quiet small icon"
  aria-label="Show to the room"
  title="Show to the room"
  onclick={() => attempt(showToRoom(call).then(() => toast('The room sees this call now.', 'ok')))}
>
  <Presentation />
</button>
