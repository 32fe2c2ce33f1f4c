import type { Connection } from '../connection/connection.ts';
import { asObject } from '../json/json.ts';

const RELISTEN_MS = 2000;

/** What a server is asked to report: list changes, resource updates and logs. Each era asks in its own way. */
export class Subscriptions {
  /** The open `subscriptions/listen` request of this run. */
  listenId?: number;
  readonly #connection: Connection;
  readonly #missedSome: () => void;
  #acknowledged = false;

  constructor(connection: Connection, missedSome: () => void) {
    this.#connection = connection;
    this.#missedSome = missedSome;
  }

  /** Asks for all that was asked before: of a new run, or on behalf of a new page. */
  renew(): void {
    const { session, subscriptions, logLevel } = this.#connection.state;
    if (session?.era === 'modern') return this.#listen();
    // A refusal shows in the traffic, and a resource may well be gone after a restart.
    for (const uri of subscriptions) this.setResource(uri, true).catch(() => {});
    if (logLevel) this.setLogLevel(logLevel).catch(() => {});
  }

  notified(method: string): void {
    if (method === 'notifications/subscriptions/acknowledged') this.#acknowledged = true;
  }

  async setResource(uri: string, on: boolean): Promise<void> {
    const modern = await this.#isModern();
    if (!modern) await this.#connection.request(`resources/${on ? '' : 'un'}subscribe`, JSON.stringify({ uri }));
    const others = this.#connection.state.subscriptions.filter((other) => other !== uri);
    this.#connection.update({ subscriptions: on ? [...others, uri] : others });
    if (modern) this.#listen();
  }

  async setLogLevel(level: string): Promise<void> {
    if (!(await this.#isModern())) await this.#connection.request('logging/setLevel', JSON.stringify({ level }));
    this.#connection.update({ logLevel: level });
  }

  async #isModern(): Promise<boolean> {
    await this.#connection.ready();
    return this.#connection.state.session?.era === 'modern';
  }

  #listen(): void {
    const connection = this.#connection;
    const { session, subscriptions } = connection.state;
    if (!connection.usable || !session) return;
    const changes = (list: string): true | undefined =>
      asObject(session.capabilities[list]).listChanged === true || undefined;
    const notifications = JSON.stringify({
      toolsListChanged: changes('tools'),
      promptsListChanged: changes('prompts'),
      resourcesListChanged: changes('resources'),
      resourceSubscriptions: subscriptions.length ? subscriptions : undefined,
    });
    const earlier = this.listenId;
    this.listenId = undefined;
    this.#acknowledged = false;
    if (notifications !== '{}') {
      const closed = (): void => {
        // A stream that never opened would fail the same way again.
        if (!this.#acknowledged) return;
        setTimeout(() => {
          if (this.listenId !== id) return;
          this.listenId = undefined;
          this.#listen();
          this.#missedSome();
        }, RELISTEN_MS);
      };
      const waiter = { timeoutMs: Infinity, reply: closed, fail: closed };
      const { id } = connection.send('subscriptions/listen', `{"notifications":${notifications}}`, waiter);
      this.listenId = id;
    }
    // The old stream closes after the new one opens, so that nothing falls between them.
    if (earlier !== undefined) connection.rpc.cancel(earlier, 'Replaced');
  }
}
