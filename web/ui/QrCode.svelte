<!-- Dark on light in both themes, since many cameras read no other. It is as wide as its place. -->
<script lang="ts">
  import { encode } from 'uqr';

  let { text, label }: { text: string; label: string } = $props();

  const { size, data } = $derived(encode(text, { ecc: 'L', boostEcc: true, border: 3 }));
  const path = $derived(data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ''))).join(''));
</script>

<svg viewBox="0 0 {size} {size}" role="img" aria-label={label} shape-rendering="crispEdges">
  <rect width={size} height={size} fill="#fff" />
  <path d={path} fill="#000" />
</svg>

<style>
  svg {
    display: block;
    width: 100%;
    border: 1px solid var(--line);
    border-radius: var(--radius-large);
  }
</style>
