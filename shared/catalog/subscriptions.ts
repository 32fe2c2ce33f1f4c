import type { Connection } from '../connection/connection.ts';
import { FailureError, rpcFailure, type Failure } from '../connection/failure.ts';
import type { Reply } from '../connection/message.ts';
import { asArray, asObject, type JsonObject } from '../json/json.ts';

const RELISTEN_MS = 2000;
const SUBSCRIPTION_ID = 'io.modelcontextprotocol/subscriptionId';
const LEFT_OUT: Failure = { code: 'rpc', message: 'The server did not agree to report changes of this resource.' };

/** What a server is asked to report: list changes, resource updates and logs. Each era asks in its own way. */
export class Subscriptions {
  /** The open `subscriptions/listen` request of this run. */
  listenId?: number;
  readonly #connection: Connection;
  readonly #missedSome: () => void;
  #acknowledged = false;
  /** The resources to go back to if the server refuses a longer list. */
  #agreed: string[] = [];
  /** Ends the wait for the server's word on the newest stream. */
  #settle: (refusal?: Failure) => void = () => {};

  constructor(connection: Connection, missedSome: () => void) {
    this.#connection = connection;
    this.#missedSome = missedSome;
  }

  /** Asks for all that was asked before: of a new run, or on behalf of a new page. */
  renew(): void {
    const { session, subscriptions, logLevel } = this.#connection.state;
    this.#agreed = subscriptions;
    if (session?.era === 'modern') return this.#listen();
    // A refusal shows in the traffic, and a resource may well be gone after a restart.
    for (const uri of subscriptions) this.setResource(uri, true).catch(() => {});
    if (logLevel) this.setLogLevel(logLevel).catch(() => {});
  }

  /** An acknowledgement has the part of the filter that the server will honour. The rest is not subscribed to. */
  notified(method: string, params: JsonObject): void {
    if (method !== 'notifications/subscriptions/acknowledged' || this.listenId === undefined) return;
    if (String(asObject(params._meta)[SUBSCRIPTION_ID] ?? this.listenId) !== String(this.listenId)) return;
    this.#acknowledged = true;
    this.#keepOnly(asArray(asObject(params.notifications).resourceSubscriptions));
    this.#settle();
  }

  /** Rejects with a FailureError if the server will not report that resource. */
  async setResource(uri: string, on: boolean): Promise<void> {
    const modern = await this.#isModern();
    if (!modern) await this.#connection.request(`resources/${on ? '' : 'un'}subscribe`, JSON.stringify({ uri }));
    const others = this.#connection.state.subscriptions.filter((other) => other !== uri);
    this.#connection.update({ subscriptions: on ? [...others, uri] : others });
    if (!modern) return;
    this.#listen();
    if (!on || this.listenId === undefined) return;
    const refusal = await new Promise<Failure | undefined>((resolve) => (this.#settle = resolve));
    if (!this.#connection.state.subscriptions.includes(uri) && (refusal || this.#acknowledged))
      throw new FailureError(refusal ?? LEFT_OUT);
  }

  async setLogLevel(level: string): Promise<void> {
    if (!(await this.#isModern())) await this.#connection.request('logging/setLevel', JSON.stringify({ level }));
    this.#connection.update({ logLevel: level });
  }

  async #isModern(): Promise<boolean> {
    await this.#connection.ready();
    return this.#connection.state.session?.era === 'modern';
  }

  /** Returns whether any was dropped. */
  #keepOnly(uris: readonly unknown[]): boolean {
    const { subscriptions } = this.#connection.state;
    this.#agreed = subscriptions.filter((uri) => uris.includes(uri));
    const dropped = this.#agreed.length < subscriptions.length;
    if (dropped) this.#connection.update({ subscriptions: this.#agreed });
    return dropped;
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
    this.#settle();
    if (notifications !== '{}') {
      const closed = (): void => {
        this.#settle();
        // A stream that never opened would fail the same way again.
        if (!this.#acknowledged) return;
        setTimeout(() => {
          if (this.listenId !== id) return;
          this.listenId = undefined;
          this.#listen();
          this.#missedSome();
        }, RELISTEN_MS);
      };
      const reply = ({ error }: Reply): void => {
        if (!error || this.#acknowledged) return closed();
        this.#settle(rpcFailure(error));
        // One resource that is refused must not cost the others, or the list changes.
        if (this.#keepOnly(this.#agreed)) this.#listen();
      };
      const waiter = { timeoutMs: Infinity, reply, fail: closed };
      const { id } = connection.send('subscriptions/listen', `{"notifications":${notifications}}`, waiter);
      this.listenId = id;
    }
    // The old stream closes after the new one opens, so that nothing falls between them.
    if (earlier !== undefined) connection.rpc.cancel(earlier, 'Replaced');
  }
}
