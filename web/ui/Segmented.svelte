<!-- A choice of one view among a few. -->
<script lang="ts" generics="Value extends string">
  let { label, options, value = $bindable() }: { label: string; options: readonly Value[]; value: Value } = $props();
</script>

<div role="group" aria-label={label}>
  {#each options as option (option)}
    <button type="button" class="button quiet small" aria-pressed={option === value} onclick={() => (value = option)}>
      {option}
    </button>
  {/each}
</div>

<style>
  div {
    display: inline-flex;
    gap: 2px;
  }
</style>
