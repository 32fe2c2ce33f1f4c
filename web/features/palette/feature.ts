import { drawerTabs, type Feature } from '../../state/features.ts';
import { route } from '../../state/route.svelte.ts';
import PaletteButton from './PaletteButton.svelte';

export const feature: Feature = {
  slots: { header: { component: PaletteButton, order: -10 } },
  commands: () =>
    drawerTabs().map(({ name, label }) => ({ title: label, hint: 'drawer', run: () => route.setDrawer(name) })),
};
