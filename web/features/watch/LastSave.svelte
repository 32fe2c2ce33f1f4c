<script lang="ts">
  import { printable } from '../../../shared/content/printable.ts';
  import { href } from '../../state/route.svelte.ts';
  import { formatTime } from '../../ui/format.ts';
  import { watch } from './watch.svelte.ts';

  const STAGES = { restarting: 'is restarting', restarted: 'restarted', broken: 'did not start' };
</script>

{#if watch.save}
  {const { server, files, at, stage } = $derived(watch.save)}
  <p class={['small ellipsis', stage]} role="status" title={printable(files.join('\n'))}>
    {formatTime(at)}
    <code>{printable(files[0]?.split(/[\\/]/).at(-1) ?? '')}</code>{files.length > 1 ? ' and more' : ''} changed:
    <a href={href('server', server)}>{server} {STAGES[stage]}</a>
  </p>
{/if}

<style>
  p {
    color: var(--muted);
  }

  .broken {
    color: var(--danger);
  }

  a,
  code {
    color: inherit;
    font-size: inherit;
  }

  @media (max-width: 1100px) {
    p {
      flex-basis: 100%;
      order: 1;
    }
  }
</style>
