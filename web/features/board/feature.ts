import { bridge } from '../../state/bridge.svelte.ts';
import { lazy, type Feature } from '../../state/features.ts';
import { offered } from '../../state/offer.svelte.ts';
import { room } from '../../state/room.svelte.ts';
import { go } from '../../state/route.svelte.ts';

export const feature: Feature = {
  views: { board: { component: lazy(() => import('./BoardView.svelte')), layout: 'page' } },
  slots: {
    header: {
      component: lazy(() => import('./BoardButton.svelte')),
      when: () => !!room.open && !!offered.offer?.taught,
      order: 4,
    },
  },
  commands: () =>
    bridge.isOwner && offered.offer ? [{ title: 'Board', hint: 'who is at which step', run: () => go('board') }] : [],
};
