<!-- An icon button that is named by its content: an aria-label would make it a second match for a field's label. -->
<script lang="ts">
  import type { Component } from 'svelte';

  interface Props {
    icon: Component;
    name: string;
    onclick: () => void;
    disabled?: boolean;
  }
  let { icon: Icon, name, onclick, disabled = false }: Props = $props();
</script>

<button type="button" class="button quiet small icon" title={name} {disabled} {onclick}>
  <Icon /><span class="visually-hidden">{name}</span>
</button>

<style>
  button {
    position: relative;
  }
</style>
