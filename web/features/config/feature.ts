import type { ServerSummary } from '../../../shared/wire/servers.ts';
import { bridge } from '../../state/bridge.svelte.ts';
import { lazy, type Feature } from '../../state/features.ts';
import { hosted } from '../../state/host.svelte.ts';
import { undoLapsedRenames } from './actions.ts';
import { dialog } from './dialog.svelte.ts';

const isOwner = (): boolean => bridge.isOwner;
/** Only the owner is told a config, and a server that runs in the page has none. */
const hasConfig = ({ server }: { server: string }): boolean => hosted.summary(server)?.details !== undefined;

export const feature: Feature = {
  slots: {
    home: { component: lazy(() => import('./AddServers.svelte')), when: isOwner, order: -10 },
    serverActions: { component: lazy(() => import('./ServerButtons.svelte')), when: hasConfig },
    server: { component: lazy(() => import('./Environment.svelte')), when: hasConfig },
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
          ...hosted.servers
            .filter(({ details }) => details)
            .flatMap((server) => [
              { title: `Edit ${server.name}`, run: () => (dialog.open = { is: 'edit', server }) },
              { title: `Remove ${server.name}`, run: () => (dialog.open = { is: 'remove', server }) },
            ]),
        ]
      : [],
  // Once: a tab left open from an earlier run has an old copy of what is stored.
  start: () => void new Promise<ServerSummary[]>((resolve) => bridge.on('servers', resolve)).then(undoLapsedRenames),
};
