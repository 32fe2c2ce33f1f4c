import '../ui/base.css';
import { mount } from 'svelte';
import { bridge } from '../state/bridge.svelte.ts';
import { join, signIn, takeLink, token } from '../state/credentials.ts';
import { features, viewNamed, type Feature } from '../state/features.ts';
import { hosted } from '../state/host.svelte.ts';
import { route } from '../state/route.svelte.ts';
import { storageKey } from '../state/storage.ts';
import { attempt, toast } from '../state/toasts.svelte.ts';
import App from './App.svelte';

features.push(
  ...Object.values(import.meta.glob<Feature>('../features/*/feature.ts', { eager: true, import: 'feature' })),
);

const link = takeLink();
const isBare = (): boolean => viewNamed(route.view)?.layout === 'bare';
const startedBare = isBare();

const stopWaiting = bridge.on('session', async ({ scope }) => {
  stopWaiting();
  await hosted.start(scope, !startedBare);
  for (const feature of features) feature.start?.();
});

async function enter(): Promise<void> {
  const invitation = link.get('join');
  // A code that was used before is no news to a browser that still has its token.
  if (invitation === null) return token() ? signIn(link).catch(() => {}) : attempt(signIn(link));
  // The screen that stands in for the page explains a refusal, and tries again.
  const person = await join({ invitation }).catch(() => undefined);
  if (person) link.delete('join');
  if (person?.role === 'owner') toast('You are the owner here. To see what a guest sees, use Preview in Share.', 'ok');
}

void enter().then(() => bridge.connect());

addEventListener('online', () => bridge.redial());
addEventListener('offline', () => bridge.redial());
// A link pasted over this page's address does not load it anew by itself. Nor does leaving a view that only looks on.
addEventListener('hashchange', () => (/^#\w+=/.test(location.hash) || (startedBare && !isBare())) && location.reload());
addEventListener(
  'storage',
  ({ key }) => key === storageKey('token') && bridge.status !== 'online' && !startedBare && (hosted.taken = true),
);

mount(App, { target: document.body, props: { link } });
