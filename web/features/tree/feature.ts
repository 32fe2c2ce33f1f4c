import type { Feature } from '../../state/features.ts';
import Tree from './Tree.svelte';

export const feature: Feature = { slots: { sidebar: { component: Tree } } };
