<!-- The members of an array or object. Many are grouped in ranges, so that any is a few clicks away. -->
<script lang="ts">
  import type { Json, JsonObject } from '../../../shared/json/json.ts';
  import Branch from './Branch.svelte';
  import JsonNode from './JsonNode.svelte';

  let { value, budget }: { value: Json[] | JsonObject; budget: number } = $props();

  const PAGE = 100;

  const keys = $derived(Array.isArray(value) ? undefined : Object.keys(value));
  const size = $derived(keys?.length ?? (value as Json[]).length);

  const nameAt = (index: number): string | number => keys?.[index] ?? index;
  const valueAt = (index: number): Json => (value as JsonObject)[nameAt(index)] ?? null;
  const steps = (from: number, to: number, step: number): number[] =>
    Array.from({ length: Math.ceil((to - from) / step) }, (_, index) => from + index * step);

  function stepFor(count: number): number {
    return count > PAGE ? PAGE * stepFor(count / PAGE) : 1;
  }

  /** The lines left over are shared among the members that can open. Each level costs some, to bound the depth. */
  const share = $derived.by(() => {
    if (size > PAGE) return 0;
    const branches = steps(0, size, 1).filter((index) => typeof valueAt(index) === 'object').length;
    return (0.8 * (budget - size)) / branches;
  });
</script>

{#snippet range(from: number, to: number)}
  {const step = $derived(stepFor(to - from))}
  {#each steps(from, to, step) as start (start)}
    {#if step === 1}
      <JsonNode name={nameAt(start)} value={valueAt(start)} budget={share} />
    {:else}
      {const end = $derived(Math.min(start + step, to))}
      <Branch open={start === 0}>
        {#snippet summary()}{start} … {end - 1}{/snippet}
        {@render range(start, end)}
      </Branch>
    {/if}
  {:else}
    <span class="muted">{keys ? '{}' : '[]'}</span>
  {/each}
{/snippet}

{@render range(0, size)}
