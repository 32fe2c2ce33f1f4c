<!-- A subscribed resource, read again at each update. These reads get no card and stay out of the history. -->
<script lang="ts">
  import { readCall } from '../../../shared/calls/call.ts';
  import { messageOf } from '../../../shared/errors.ts';
  import { sourceAt } from '../../../shared/json/source-text.ts';
  import { host, hosted } from '../../state/host.svelte.ts';
  import ResultView from '../../ui/content/ResultView.svelte';
  import { formatCount, formatTime } from '../../ui/format.ts';

  /** However many updates come, one read is under way at a time, with this pause after it. */
  const GAP_MS = 250;

  let { server, uri }: { server: string; uri: string } = $props();

  let latest = $state.raw<{ reply: string; at: number }>();
  let problem = $state<string>();
  let updates = $state(0);
  const online = $derived(hosted.state(server).phase.is === 'ready' && !hosted.state(server).offline);

  async function read(): Promise<void> {
    try {
      const reply = await host.request(server, 'resources/read', readCall(server, uri).params);
      const asks = reply.includes('"input_required"') && sourceAt(reply, 'result', 'contents') === undefined;
      problem = asks ? 'The server has a question before this read. Press Run to answer it.' : undefined;
      if (!asks) latest = { reply, at: Date.now() };
    } catch (error) {
      problem = `The last read failed: ${messageOf(error)}`;
    }
  }

  // Updates may have been missed while the server was away, so each return begins with a read.
  $effect(() => {
    if (!online) return;
    let stale = true;
    let busy = false;
    const catchUp = async (): Promise<void> => {
      if (busy) return;
      busy = true;
      while (stale) {
        stale = false;
        await read();
        await new Promise((resolve) => setTimeout(resolve, GAP_MS));
      }
      busy = false;
    };
    const stop = hosted.listen((event) => {
      if (event.type !== 'updated' || event.server !== server) return;
      // An update may name a part of what was subscribed to.
      if (event.uri !== uri && !event.uri.startsWith(uri.replace(/\/?$/, '/'))) return;
      updates++;
      stale = true;
      void catchUp();
    });
    void catchUp();
    return () => {
      stop();
      stale = false;
    };
  });
</script>

<section class="panel stack" aria-label="Live contents">
  <p class="row small muted">
    <span class={['badge', online ? 'ok' : 'warn']}>{online ? 'live' : 'paused'}</span>
    {formatCount(updates, 'update')}{latest ? ` · read at ${formatTime(latest.at)}` : ''}
  </p>
  {#if problem}<p class="notice warn">{problem}</p>{/if}
  {#if latest}<ResultView method="resources/read" reply={latest.reply} name={uri} />{/if}
</section>
