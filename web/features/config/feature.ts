import type { Handshake } from '../../../shared/wire/servers.ts';
import { bridge } from '../../state/bridge.svelte.ts';
import { lazy, type Feature } from '../../state/features.ts';
import { host, hosted } from '../../state/host.svelte.ts';
import { dialog } from './dialog.svelte.ts';

const isOwner = (): boolean => bridge.isOwner;

export const feature: Feature = {
  slots: {
    home: { component: lazy(() => import('./AddServers.svelte')), when: isOwner, order: -1 },
    serverActions: { component: lazy(() => import('./ServerButtons.svelte')), when: isOwner },
    server: { component: lazy(() => import('./Environment.svelte')), when: isOwner },
    failure: {
      component: lazy(() => import('./SupplyVariables.svelte')),
      when: ({ server }) => Boolean(hosted.summary(server)?.details?.needs.length),
    },
    overlay: { component: lazy(() => import('./Dialogs.svelte')), when: () => dialog.open !== undefined },
  },
  commands: () =>
    isOwner()
      ? [
          { title: 'Add a server', run: () => (dialog.open = { is: 'edit' }) },
          { title: 'Export the servers as mcpServers JSON', run: () => (dialog.open = { is: 'export' }) },
          ...hosted.servers.flatMap((server) => [
            { title: `Edit ${server.name}`, run: () => (dialog.open = { is: 'edit', server }) },
            { title: `Remove ${server.name}`, run: () => (dialog.open = { is: 'remove', server }) },
          ]),
        ]
      : [],
  start() {
    // The restart that follows an edit can reach the worker before the new config does, and shake hands the old way.
    let before = new Map<string, Handshake>();
    bridge.on('servers', (servers) => {
      const edited = servers.filter(
        ({ name, handshake, disabled }) => !disabled && (before.get(name) ?? handshake) !== handshake,
      );
      before = new Map(servers.map(({ name, handshake }) => [name, handshake]));
      for (const { name } of edited)
        if (!hosted.taken && hosted.state(name).phase.is !== 'idle') void host.restart(name);
    });
  },
};
