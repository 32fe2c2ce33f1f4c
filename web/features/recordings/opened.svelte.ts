import { wrap } from 'comlink';
import type { Call } from '../../../shared/calls/call.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { Reader } from './reader-worker.ts';

export const reader = wrap<Reader>(new Worker(new URL('./reader-worker.ts', import.meta.url), { type: 'module' }));

/** The recording that is open. Nothing of it is stored, and nothing in it is sent anywhere. */
class Opened {
  file = $state.raw<File>();
  shown = $state.raw<Call>();
  reading = $state(false);
  problem = $state('');

  async open(file: File): Promise<void> {
    [this.reading, this.problem] = [true, ''];
    try {
      this.shown = await reader.open(file);
      this.file = file;
    } catch (error) {
      this.problem = messageOf(error);
    }
    this.reading = false;
  }

  async show(id: string): Promise<void> {
    this.shown = await reader.get(id);
  }
}

export const opened = new Opened();
