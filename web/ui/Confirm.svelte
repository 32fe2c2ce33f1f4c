<script lang="ts">
  import type { Snippet } from 'svelte';
  import Dialog from './Dialog.svelte';

  interface Props {
    title: string;
    action: string;
    onconfirm: () => unknown;
    onclose: () => void;
    children: Snippet;
  }
  let { title, action, onconfirm, onclose, children }: Props = $props();

  function confirm(): void {
    onconfirm();
    onclose();
  }
</script>

<Dialog {title} {onclose} width="28rem">
  {@render children()}
  <!-- The way out comes first, so that a second Enter does no harm. -->
  <div class="row">
    <span class="grow"></span>
    <button type="button" class="button" onclick={onclose}>Cancel</button>
    <button type="button" class="button danger" onclick={confirm}>{action}</button>
  </div>
</Dialog>
