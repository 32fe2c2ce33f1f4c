import type { Call } from '../../shared/calls/call.ts';
import { MIB } from '../../shared/limits.ts';
import { runningApps } from './running-apps.ts';

const KEPT_CALLS = 500;
/** Past this, older calls let go of long replies, which history still has. */
const KEPT_LENGTH = 16 * MIB;

/** The recent calls, newest first. Older ones are in `history`. */
class Calls {
  all = $state.raw<Call[]>([]);

  get(id: string): Call | undefined {
    return this.all.find((call) => call.id === id);
  }

  merge(changed: Call[]): void {
    if (!changed.length) return;
    const byId = new Map([...this.all, ...changed].map((call) => [call.id, call]));
    let length = 0;
    this.all = [...byId.values()]
      .sort((a, b) => (a.id < b.id ? 1 : -1))
      .filter((call, at) => at < KEPT_CALLS || call.state === 'running' || runningApps.has(call.id))
      .map((call) => {
        const own = call.reply?.length ?? 0;
        const drop = length > 0 && length + own > KEPT_LENGTH && own > MIB / 16 && !changed.includes(call);
        length += own;
        return drop ? { ...call, reply: undefined } : call;
      });
  }

  clear(): void {
    this.all = this.all.filter(({ state }) => state === 'running');
  }
}

export const calls = new Calls();
