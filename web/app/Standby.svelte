<script lang="ts">
  import type { Snippet } from 'svelte';
  import logo from './logo.svg';

  let { title, children }: { title: string; children: Snippet } = $props();
</script>

<main class="stack">
  <img src={logo} alt="Gangway" width="44" height="44" />
  <h1>{title}</h1>
  {@render children()}
</main>

<style>
  main {
    justify-items: center;
    max-width: 28rem;
    margin: 18dvh auto 0;
    padding: var(--space-4);
    text-align: center;
  }
</style>
