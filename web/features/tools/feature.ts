import { lazy, type Feature } from '../../state/features.ts';
import { confirmation } from '../../state/run.svelte.ts';
import ToolView from './ToolView.svelte';

export const feature: Feature = {
  views: { tool: { component: ToolView, layout: 'feed' } },
  slots: { overlay: { component: lazy(() => import('./ConfirmCall.svelte')), when: () => !!confirmation.pending } },
};
