// The control requests of lessons. shared/wire/lesson.ts says what each means.

import { existsSync } from 'node:fs';
import { GangwayError } from '../../shared/errors.ts';
import { VERSION } from '../../shared/version.ts';
import type { Offer } from '../../shared/wire/lesson.ts';
import { BUNDLED_COURSE, lessonPath } from '../cli/sources.ts';
import type { Bridge } from '../http/bridge.ts';
import type { Peer } from '../http/control.ts';
import type { Classroom } from './classroom.ts';

const OWNER = ['owner'] as const;
const LEARNERS = ['guest', 'owner'] as const;

export async function serveLessons({ control, registry }: Bridge, { lesson }: { lesson?: string }): Promise<void> {
  const path = lesson === undefined ? BUNDLED_COURSE : lessonPath(lesson);
  let opened: Promise<Classroom> | undefined;
  let gathered: Offer['gathered'];
  /** The bundled course costs a bridge nothing until somebody opens it. */
  const classroom = (): Promise<Classroom> =>
    (opened ??= import('./classroom.ts').then(({ Classroom }) => Classroom.open(path, registry.key)));

  control.handle('lesson.course', LEARNERS, async (_, { person }) => {
    const { live } = await classroom();
    return person.role === 'owner' ? live.course : live.forGuests;
  });
  control.handle('lesson.image', LEARNERS, async ({ src }) => (await classroom()).live.image(src));
  control.handle('lesson.report', LEARNERS, async ({ actions }, { person }) =>
    (await classroom()).report(person, actions),
  );
  control.handle('lesson.share', ['guest'], async (call, { person }) => {
    (await classroom()).share(person, call);
    return null;
  });

  control.handle('lesson.board', OWNER, async (_, peer) => ({
    rows: (await classroom()).watch(peer),
    now: Date.now(),
  }));
  control.handle('lesson.calls', OWNER, async ({ person }) => (await classroom()).callsOf(person));
  control.handle('lesson.export', OWNER, async ({ people }) => (await classroom()).export(people));
  control.handle('lesson.lowerHand', OWNER, async ({ person: id }) => {
    const standing = await (await classroom()).lowerHand(id);
    for (const { person, emit } of control.peers) if (person.id === id) emit('lesson.standing', standing);
    return null;
  });
  control.handle('lesson.gather', OWNER, async ({ step }) => {
    if (!(await classroom()).live.steps.has(step)) throw new GangwayError('not-found', 'That step is gone.');
    gathered = { step, at: Date.now() };
    offerToAll();
    return null;
  });

  const live = lesson === undefined ? undefined : (await classroom()).live;

  function offer({ person, emit }: Peer): void {
    const mistakes = person.role === 'owner' ? live?.mistakes : undefined;
    emit('lesson.offer', { revision: live?.revision ?? VERSION, taught: live !== undefined, gathered, mistakes });
  }
  function offerToAll(): void {
    control.peers.forEach(offer);
  }

  if (!existsSync(path)) return;
  await live?.watch(offerToAll);
  control.onOpen(offer);
  // After a restart, pages dial before the course has been read.
  offerToAll();
}
