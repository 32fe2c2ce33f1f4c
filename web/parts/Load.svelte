<!-- A component that may have to be fetched first. -->
<script lang="ts" generics="Props extends object">
  import type { Component } from 'svelte';
  import type { Lazy, Loadable } from '../state/features.ts';

  let { component, props }: { component: Loadable<Props>; props: Props } = $props();

  const source = $derived(component as Component<Props> | Lazy<Props>);
  const found = $derived.by(() => {
    const wanted = source;
    if (typeof wanted === 'function') return wanted;
    return wanted.loaded ?? wanted.load().then((module) => (wanted.loaded = module.default));
  });
</script>

{#snippet failed(error: unknown)}
  <p class="notice danger">This part of the page could not be shown. Reload to try again. ({error})</p>
{/snippet}

<svelte:boundary {failed}>
  {#await found then Found}
    <Found {...props} />
  {:catch error}
    {@render failed(error)}
  {/await}
</svelte:boundary>
