<!-- Fields for the variables that a server's config names and the bridge does not have. -->
<script lang="ts">
  import Labelled from './Labelled.svelte';

  let {
    names,
    supplied = [],
    values = $bindable(),
  }: { names: string[]; supplied?: string[]; values: Record<string, string> } = $props();
</script>

{#each [...names, ...supplied] as name (name)}
  <Labelled label="Value for {name}">
    <input
      class="mono"
      type="password"
      autocomplete="new-password"
      placeholder={supplied.includes(name) ? 'Supplied. Type to replace it.' : ''}
      oninput={({ currentTarget: { value } }) => {
        const { [name]: _, ...others } = values;
        values = value ? { ...others, [name]: value } : others;
      }}
    />
  </Labelled>
{/each}
