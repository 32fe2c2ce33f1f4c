// A guest's requests that have no reply yet, and what the audit log is told as each ends.

import { sourceAt } from '../../shared/json/source-text.ts';
import type { AuditEntry, Subject } from '../../shared/wire/room.ts';
import type { AuditEvent } from './audit.ts';
import { isRequestId, type GuestMessage } from './guest-message.ts';
import { Refusal, type RequestId } from './refusal.ts';
import { fieldsOf } from './server-line.ts';

export type Request = Extract<GuestMessage, { type: 'request' }>;

export interface Open {
  request: Request;
  subject?: Subject;
  at: number;
  allowedBy?: AuditEntry['allowedBy'];
  /** Set while it waits for the owner. */
  holding?: AbortController;
}

const MAX_OPEN = 256;
/** Of each kind of id that is remembered. */
export const MAX_IDS = 10_000;

/** What the owner and the audit log are shown of a request. */
export function argumentsOf({ text }: Request): string {
  const params = fieldsOf(sourceAt(text, 'params'));
  return params.get('arguments') ?? params.get('parameters') ?? params.get('argument') ?? '{}';
}

export class OpenRequests {
  readonly #audit: (event: Omit<AuditEvent, 'person'>) => void;
  readonly #holding: (bytes: number) => void;
  /** By id as text, since a server may answer 1 with "1". */
  readonly #open = new Map<string, Open>();
  /** A server may still answer what was cancelled. That reply must not pass for a later request's, such as a list's. */
  readonly #cancelled = new Set<string>();
  #bytes = 0;

  constructor(audit: (event: Omit<AuditEvent, 'person'>) => void, holding: (bytes: number) => void) {
    this.#audit = audit;
    this.#holding = holding;
  }

  get all(): Iterable<Open> {
    return this.#open.values();
  }

  /** Why no request with this id can be added now. */
  objection(id: RequestId): Refusal | undefined {
    if (this.#open.has(String(id)) || this.#cancelled.has(String(id)))
      return new Refusal('malformed', 'A request with this id has no reply yet.');
    if (this.#open.size < MAX_OPEN) return undefined;
    return new Refusal('too-fast', `${MAX_OPEN} of your requests have no reply yet. Wait for some, or cancel them.`);
  }

  add(request: Request, subject: Subject | undefined): Open {
    const open: Open = { request, subject, at: performance.now(), allowedBy: 'rule' };
    this.#open.set(String(request.id), open);
    this.#holding((this.#bytes += request.text.length));
    return open;
  }

  /** The request that a reply with this id answers, unless it was cancelled. */
  answered(id: unknown): Open | undefined {
    if (isRequestId(id)) this.#cancelled.delete(String(id));
    return this.#find(id);
  }

  /** True if the server has the request, and so must be told. */
  cancel(id: unknown): boolean {
    const open = this.#find(id);
    if (!open || this.#cancelled.size >= MAX_IDS) return false;
    this.close(open, 'cancelled');
    if (!open.holding) this.#cancelled.add(String(open.request.id));
    return !open.holding;
  }

  close(open: Open, outcome: AuditEntry['outcome'], detail?: string): void {
    const { request, subject, allowedBy, at } = open;
    this.#open.delete(String(request.id));
    this.#holding((this.#bytes -= request.text.length));
    open.holding?.abort();
    if (!subject) return;
    const ms = Math.round(performance.now() - at);
    this.#audit({ action: request.method, subject, arguments: argumentsOf(request), allowedBy, outcome, detail, ms });
  }

  #find(id: unknown): Open | undefined {
    return isRequestId(id) ? this.#open.get(String(id)) : undefined;
  }
}
