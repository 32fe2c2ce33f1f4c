<!-- A line of a tree that opens. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { open, summary, children }: { open: boolean; summary: Snippet; children: Snippet } = $props();
  let chosen = $state<boolean>();
  const expanded = $derived(chosen ?? open);
</script>

<button type="button" aria-expanded={expanded} onclick={() => (chosen = !expanded)}>{@render summary()}</button>
{#if expanded}<div>{@render children()}</div>{/if}

<style>
  button {
    position: relative;
    display: block;
    width: 100%;
    padding: 0 0 0 var(--gutter);
    border: 0;
    border-radius: 4px;
    outline-offset: -2px;
    background: none;
    color: var(--muted);
    font: inherit;
    text-align: start;
    cursor: pointer;
    user-select: text;

    &:hover {
      background: var(--hover);
    }

    &::before {
      content: '';
      position: absolute;
      top: 0.55em;
      left: 0.25em;
      width: 0.4em;
      height: 0.4em;
      border: solid;
      border-width: 0 1.5px 1.5px 0;
      rotate: -45deg;
    }

    &[aria-expanded='true']::before {
      rotate: 45deg;
    }
  }

  div {
    min-width: 12em;
    margin-left: 0.45em;
    padding-left: 0.6em;
    border-left: 1px solid var(--line);
  }
</style>
