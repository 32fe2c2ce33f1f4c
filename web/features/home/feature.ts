import type { Feature } from '../../state/features.ts';
import { go } from '../../state/route.svelte.ts';
import Home from './Home.svelte';

export const feature: Feature = {
  views: { home: { component: Home, layout: 'feed' } },
  commands: () => [{ title: 'Home', run: () => go('home') }],
};
