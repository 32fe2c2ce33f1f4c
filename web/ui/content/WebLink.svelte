<!-- A link to wherever a server says, if that is on the web. Anything else stays text. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { href = '', children }: { href?: string; children: Snippet } = $props();
</script>

{#if /^https?:\/\//i.test(href)}
  <a {href} title={href} target="_blank" rel="noopener noreferrer">{@render children()}</a>
{:else}
  <span title={href}>{@render children()}</span>
{/if}
