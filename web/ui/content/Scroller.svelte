<!-- A box of bounded height that the keyboard can scroll. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';

  interface Props extends HTMLAttributes<HTMLDivElement> {
    element?: HTMLDivElement;
    children: Snippet;
  }
  let { element = $bindable(), children, ...rest }: Props = $props();

  /** A tab stop only while there is something to scroll to. */
  function focusWhenScrollable(box: HTMLElement): () => void {
    const observer = new ResizeObserver(() => {
      if (box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth) box.tabIndex = 0;
      else box.removeAttribute('tabindex');
    });
    for (const watched of [box, ...box.children]) observer.observe(watched);
    return () => observer.disconnect();
  }
</script>

<div bind:this={element} {...rest} {@attach focusWhenScrollable}>
  {@render children()}
</div>

<style>
  div {
    max-height: var(--content-height, min(26rem, 60dvh));
    overflow: auto;
  }
</style>
