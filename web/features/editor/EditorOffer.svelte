<script lang="ts">
  import Code from '@lucide/svelte/icons/code';
  import { href } from '../../state/route.svelte.ts';
</script>

<section class="panel row">
  <div class="grow">
    <h2>Write a server</h2>
    <p class="muted">On the real SDK, in this browser, with nothing to install.</p>
  </div>
  <a class="button" href={href('editor')}><Code />Open the editor</a>
</section>

<style>
  .grow {
    flex-basis: 14rem;
  }
</style>
