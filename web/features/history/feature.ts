import { lazy, type Feature } from '../../state/features.ts';
import { go } from '../../state/route.svelte.ts';

export const feature: Feature = {
  views: {
    history: { component: lazy(() => import('./HistoryView.svelte')), layout: 'page' },
    call: { component: lazy(() => import('./CallView.svelte')), layout: 'page' },
  },
  commands: () => [{ title: 'History', hint: 'all calls', run: () => go('history') }],
};
