// A shared bridge that teaches a copy of the fixture course. Plain JavaScript, since the benchmark uses it too.

import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, scratch, serve } from './gangway.js';
import { clientsOf } from './room.js';

export function copyCourse(source = join(ROOT, 'test/fixtures/course')) {
  const folder = join(scratch(), 'course');
  cpSync(source, folder, { recursive: true });
  return folder;
}

export function edit(folder, name, from, to) {
  writeFileSync(join(folder, name), readFileSync(join(folder, name), 'utf8').replace(from, to));
}

/** `again` starts it once more, on the same port and state. */
export async function teach(folder = copyCourse(), options = { home: scratch() }) {
  const bridge = await serve(['--lesson', folder, '--share', '--host', '127.0.0.1'], options);
  const clients = clientsOf(`${bridge.origin}/`);
  return {
    ...bridge,
    ...clients,
    folder,
    again: () => teach(folder, { ...options, port: Number(new URL(bridge.origin).port) }),
    async learner(name) {
      const { token, person } = await clients.join({ invitation: bridge.guestToken, name });
      const peer = await clients.control(token);
      return Object.assign(peer, { token, person, report: (...actions) => peer.ask('lesson.report', { actions }) });
    },
  };
}
