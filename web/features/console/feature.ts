import { lazy, type Feature } from '../../state/features.ts';

export const feature: Feature = {
  drawer: { console: { label: 'Console', order: 2, component: lazy(() => import('./Console.svelte')) } },
};
