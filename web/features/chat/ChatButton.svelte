<script lang="ts">
  import MessageSquare from '@lucide/svelte/icons/message-square';
  import { href } from '../../state/route.svelte.ts';
  import { setup } from './setup.svelte.ts';
</script>

<a class="button quiet" href={href('chat')} aria-label="Chat">
  <MessageSquare /><span class="word">Chat</span>{#if setup.waiting}<span
      class="badge warn"
      title="Calls that wait for your approval"
    >
      {setup.waiting}
    </span>{/if}
</a>

<style>
  @media (max-width: 760px) {
    .word {
      display: none;
    }
  }
</style>
