<!-- Scrolls through any number of chunks, of which only those in sight are in the DOM. -->
<script lang="ts">
  import ArrowDownToLine from '@lucide/svelte/icons/arrow-down-to-line';
  import ArrowUpToLine from '@lucide/svelte/icons/arrow-up-to-line';
  import type { Snippet } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';
  import { Virtualizer, type VirtualizerHandle } from 'virtua/svelte';
  import Scroller from './Scroller.svelte';

  interface Props extends HTMLAttributes<HTMLDivElement> {
    /** How much there is, in words. */
    extent: string;
    count: number;
    /** The likely height of a chunk, in pixels. */
    height: number;
    chunk: Snippet<[index: number]>;
    header?: Snippet;
  }
  let { extent, count, height, chunk, header, ...rest }: Props = $props();

  const DIRECT_CHUNKS = 3;
  /** Firefox caps an element at 17 million pixels. Chunks not yet seen are taken to be low enough to fit well under. */
  const MAX_PIXELS = 6_000_000;

  let scroller = $state<HTMLDivElement>();
  let list = $state<VirtualizerHandle>();
  const indexes = $derived(Array.from({ length: count }, (_, index) => index));
  const windowed = $derived(count > DIRECT_CHUNKS);

  const toStart = (): void => list?.scrollTo(0);
  // The header is above the list, so the list's end lies that much further down.
  const toEnd = (): void => list?.scrollToIndex(count - 1, { align: 'end', offset: 100 });

  /** The browser's own End aims at an estimated height, and stops short. */
  function onkeydown(event: KeyboardEvent): void {
    if (!windowed || (event.key !== 'Home' && event.key !== 'End')) return;
    event.preventDefault();
    (event.key === 'Home' ? toStart : toEnd)();
  }
</script>

<Scroller bind:element={scroller} {onkeydown}>
  <div {...rest}>
    {@render header?.()}
    {#if windowed}
      <Virtualizer
        bind:this={list}
        data={indexes}
        scrollRef={scroller}
        itemSize={Math.min(height, MAX_PIXELS / count)}
        ssrCount={1}
      >
        {#snippet children(index)}{@render chunk(index)}{/snippet}
      </Virtualizer>
    {:else}
      {#each indexes as index (index)}{@render chunk(index)}{/each}
    {/if}
  </div>
</Scroller>
{#if windowed}
  <div class="extent muted small">
    <span class="grow">{extent}</span>
    <button type="button" class="button quiet small" onclick={toStart}><ArrowUpToLine />Start</button>
    <button type="button" class="button quiet small" onclick={toEnd}><ArrowDownToLine />End</button>
  </div>
{/if}

<style>
  .extent {
    display: flex;
    align-items: center;
    padding-top: var(--space-1);
    border-top: 1px solid var(--line);
    font-family: var(--font);
  }
</style>
