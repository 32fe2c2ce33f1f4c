<script lang="ts">
  import GraduationCap from '@lucide/svelte/icons/graduation-cap';
  import { offered } from '../../state/offer.svelte.ts';
  import { href } from '../../state/route.svelte.ts';
</script>

<section class="panel row" aria-label="Course">
  <span class="mark"><GraduationCap /></span>
  <div class="grow">
    {#if offered.offer?.taught}
      <h2>There is a lesson here</h2>
      <p class="muted">Its steps run against these servers.</p>
    {:else}
      <h2>New to MCP?</h2>
      <p class="muted">A hands-on course, from the first message to a server of your own.</p>
    {/if}
  </div>
  <a class="button" href={href('lesson')}>Open the {offered.offer?.taught ? 'lesson' : 'course'}</a>
</section>

<style>
  section {
    gap: var(--space-3);
  }

  .grow {
    min-width: 12rem;
  }

  .mark {
    display: flex;
    color: var(--accent);
    font-size: var(--text-title);
  }
</style>
