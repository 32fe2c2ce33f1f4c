<!-- Draws a long list of rows a few in each frame, so that hundreds of fields never block the page. -->
<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';

  const PER_FRAME = 16;
  const PER_CLICK = 512;

  let { items, row }: { items: Item[]; row: Snippet<[Item, number]> } = $props();
  let drawn = $state(PER_FRAME);
  let wanted = $state(PER_CLICK);

  $effect(() => {
    // One ahead of the list, so that a row added by hand is there at once to take the focus.
    if (drawn > items.length || drawn >= wanted) return;
    const frame = requestAnimationFrame(() => (drawn += PER_FRAME));
    return () => cancelAnimationFrame(frame);
  });
</script>

{#each items.slice(0, drawn) as item, index (index)}
  {@render row(item, index)}
{/each}
{#if drawn >= wanted && items.length > drawn}
  <div>
    <button type="button" class="button small" onclick={() => (wanted += PER_CLICK)}>
      Show more ({items.length - drawn} left)
    </button>
  </div>
{/if}
