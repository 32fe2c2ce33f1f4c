// The bridge sends presented calls, masked, to guests and viewers. The owner's projector is therefore a viewer too.

import type { ControlDown } from '../../../shared/wire/control.ts';
import type { Joined, PresentedCall } from '../../../shared/wire/room.ts';
import { RediallingSocket } from '../../sockets/redialling-socket.ts';
import { bridge } from '../../state/bridge.svelte.ts';
import { api } from '../../state/credentials.ts';
import { room } from '../../state/room.svelte.ts';
import { recall, remember } from '../../state/storage.ts';

const AGAIN_MS = 2000;

async function viewerToken(): Promise<string> {
  const [id, token] = recall('projector')?.split(' ') ?? [];
  if (token && room.people.some((person) => person.id === id)) return token;
  const joined = await api<Joined>('api/join', { invitation: room.open?.invitations.viewer, name: 'Projector' })
    // A locked or full room still has a place for the owner.
    .catch(() => bridge.request('room.preview', { role: 'viewer' }));
  remember('projector', `${joined.person.id} ${joined.token}`);
  return joined.token;
}

/** Fills `room.presented` on the owner's page. Returns the way to stop. */
export function watchAsViewer(): () => void {
  let socket: RediallingSocket | undefined;
  let timer = setTimeout(dial);
  let stopped = false;

  function again(): void {
    socket?.close();
    if (!stopped) timer = setTimeout(dial, AGAIN_MS);
  }

  async function dial(): Promise<void> {
    const token = await viewerToken().catch(again);
    if (!token || stopped) return;
    socket = new RediallingSocket({
      url: () => new URL('ws/control', location.href),
      token: () => token,
      message(data) {
        const message = JSON.parse(data as string) as ControlDown;
        if ('event' in message && message.event === 'room.presented')
          room.addPresented(message.data as PresentedCall[]);
      },
      lost: again,
    });
  }

  return () => {
    stopped = true;
    clearTimeout(timer);
    socket?.close();
  };
}
