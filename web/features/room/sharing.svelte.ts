import type { Params } from '../../../shared/wire/control.ts';
import { bridge } from '../../state/bridge.svelte.ts';
import { attempt } from '../../state/toasts.svelte.ts';

/** Whether the Share dialog is open. */
export const sharing = $state({ shown: false });

export const setRoom = (change: Params<'room.set'>): Promise<unknown> => attempt(bridge.request('room.set', change));
