<!-- In place of the page while there is no valid token. It keeps knocking, so that nobody has to reload. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import { GangwayError } from '../../../shared/errors.ts';
  import { bridge } from '../../state/bridge.svelte.ts';
  import { hasJoined, join } from '../../state/credentials.ts';
  import { canRemember } from '../../state/storage.ts';
  import CodeForm from './CodeForm.svelte';

  const KNOCK_MS = 3000;
  const WAITS: Record<string, [title: string, advice: string]> = {
    closed: ['The room is closed', 'The owner is not sharing at the moment. This page gets in once they do.'],
    locked: ['The room is locked', 'Ask the owner to unlock it. This page gets in once they do.'],
    full: ['The room is full', 'This page gets in once a place is free.'],
    unreachable: ['The room cannot be reached', 'Check that you are on the owner’s network. This page keeps trying.'],
  };

  let { link }: { link: URLSearchParams } = $props();

  let refusal = $state<string>();
  const invited = $derived(link.has('join'));
  // With neither a link nor a place in the room, this is most likely the owner after a restart.
  const wait = $derived(invited || hasJoined() ? WAITS[refusal ?? ''] : undefined);

  function enter(): void {
    // Left there, it would let the page join anew after a removal.
    link.delete('join');
    bridge.connect();
  }

  onMount(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let left = false;
    async function knock(): Promise<void> {
      try {
        // With no invitation, the refusal still tells an open room from a closed one.
        await join({ invitation: link.get('join') ?? '' });
        if (!left) enter();
      } catch (error) {
        refusal = error instanceof GangwayError ? error.code : 'unreachable';
        if (!left) timer = setTimeout(knock, KNOCK_MS * (1 + Math.random()));
      }
    }
    void knock();
    return () => {
      left = true;
      clearTimeout(timer);
    };
  });
</script>

{#if wait}
  <h1>{wait[0]}</h1>
  <p class="muted" role="status">{wait[1]}</p>
{:else if refusal === 'wrong-invitation'}
  <h1>Join the room</h1>
  {#if invited}
    <p class="notice warn" role="alert">This link no longer works. Ask the owner for the new link, or for the code.</p>
  {:else if hasJoined()}
    <p class="notice warn" role="alert">Your earlier place is gone: you were removed, or this is a new room.</p>
  {:else}
    <p class="muted">Type the code that the owner shows.</p>
  {/if}
  <CodeForm onjoined={enter} />
  <p class="muted small">Is this your own Gangway? Open the link that it printed in the terminal.</p>
{:else if refusal}
  <h1>This page needs a link</h1>
  <p class="muted">
    If Gangway runs on your machine, open the link that it printed in the terminal. Each start has a new one.
  </p>
  <p class="muted">If you came to join a room, it is not open yet. This page asks for its code once it is.</p>
{/if}
{#if refusal && !canRemember()}
  <p class="notice warn">
    This browser does not let the page store anything, so each reload signs you out. Allow cookies and site data for
    this address to stay signed in.
  </p>
{/if}
