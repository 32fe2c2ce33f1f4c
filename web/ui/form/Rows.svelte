<!-- Draws a long list of rows a few in each frame, so that hundreds of fields never block the page. -->
<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';

  const FIELDS_PER_FRAME = 16;
  const FRAMES_PER_CLICK = 32;

  interface Props {
    items: Item[];
    /** How many fields each row has. */
    fields?: number;
    row: Snippet<[Item, number]>;
  }
  let { items, fields = 1, row }: Props = $props();

  let frames = $state(1);
  let wanted = $state(FRAMES_PER_CLICK);
  const drawn = $derived(frames * Math.ceil(FIELDS_PER_FRAME / fields));
  const paused = $derived(frames >= wanted && items.length > drawn);

  $effect(() => {
    // One ahead of the list, so that a row added by hand is there at once to take the focus.
    if (drawn > items.length || paused) return;
    const frame = requestAnimationFrame(() => frames++);
    return () => cancelAnimationFrame(frame);
  });
</script>

{#each items.slice(0, drawn) as item, index (index)}
  {@render row(item, index)}
{/each}
{#if paused}
  <div>
    <button type="button" class="button small" onclick={() => (wanted = frames + FRAMES_PER_CLICK)}>
      Show more ({items.length - drawn} left)
    </button>
  </div>
{/if}
