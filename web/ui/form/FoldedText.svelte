<!-- A description. Those written for models run to paragraphs, and would push the fields apart. -->
<script lang="ts">
  const LONG = 420;
  const SHOWN = 280;

  let { text }: { text: string } = $props();

  let open = $state(false);
  const long = $derived(text.length > LONG);
</script>

{long && !open ? `${text.slice(0, SHOWN).replace(/\s+\S*$/, '')}…` : text}
{#if long}
  <button type="button" class="button quiet small" aria-expanded={open} onclick={() => (open = !open)}>
    {open ? 'Less' : 'More'}
  </button>
{/if}
