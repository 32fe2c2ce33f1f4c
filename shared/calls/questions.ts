import type { Connection } from '../connection/connection.ts';
import { FailureError, METHOD_NOT_FOUND, NOT_SENT } from '../connection/failure.ts';
import type { Message } from '../connection/message.ts';
import { asObject, stringifyJson, type Json } from '../json/json.ts';
import { oneLine } from '../json/source-text.ts';
import { newCall, type Call, type Question } from './call.ts';
import { tagOf, type Calls } from './calls.ts';
import { failed, type Flight } from './steps.ts';

/** The source text of a result, or a refusal. An elicitation is refused by a result too. */
export type Answer = { result: string } | { refusal: string };

const FOR_A_PERSON = ['elicitation/create', 'sampling/createMessage'];
/** The code that the specification gives for a sampling request which the user refuses. */
const USER_REJECTED = -1;

/** What a server asks of its client, in both forms: its own requests, and the rounds of `input_required`. */
export class Questions {
  readonly #connection: Connection;
  readonly #calls: Calls;

  constructor(connection: Connection, calls: Calls) {
    this.#connection = connection;
    this.#calls = calls;
  }

  received(message: Message): void {
    if (message.kind === 'notification' && message.method === 'notifications/cancelled')
      this.#drop(message.params.requestId);
    if (message.kind !== 'request') return;
    const { id, method, params } = message;
    const result = this.#automatic(method);
    if (result) this.#connection.rpc.respond(id, 'result', result);
    else if (FOR_A_PERSON.includes(method))
      this.#place({ id: `request ${String(id)}`, method, params, via: { request: id } });
    else
      this.#connection.rpc.respond(
        id,
        'error',
        JSON.stringify({ code: METHOD_NOT_FOUND, message: `Method not found: ${method}` }),
      );
  }

  /** An earlier page had answered. */
  replayed(message: Message): void {
    if (message.kind === 'reply') this.#drop(message.id);
  }

  /** Throws while offline, and the question stays open. */
  answer(callId: string, questionId: string, answer: Answer): void {
    const flight = this.#calls.flights.get(callId);
    const question = flight?.call.questions.find(({ id }) => id === questionId);
    if (!flight || !question) return;
    if (this.#connection.state.offline) throw new FailureError(NOT_SENT);
    flight.silentRounds = 0;
    if ('request' in question.via) {
      this.#respond(question.via.request, answer, flight.call);
      this.#remove(flight, question);
    } else if ('result' in answer) this.#answerRound(flight, question, question.via.key, answer.result);
    // A round has no way to carry a refusal, other than not to come back.
    else this.#calls.update(flight, failed({ code: 'cancelled', message: answer.refusal }));
  }

  /** To be told of each change of a call. */
  callChanged(call: Call): void {
    if (!call.questions.length) return;
    const flight = this.#calls.flights.get(call.id);
    for (const question of call.questions) {
      const { via, method } = question;
      if ('request' in via) {
        if (!flight) this.#rehome(question, via.request, call);
        continue;
      }
      if (!flight || FOR_A_PERSON.includes(method)) continue;
      const result = this.#automatic(method);
      if (result) return this.#answerRound(flight, question, via.key, result);
      return this.#calls.update(
        flight,
        failed({ code: 'rpc', message: `The server asks for ${method}, which a client cannot give.` }),
      );
    }
    this.countOpen();
  }

  countOpen(): void {
    const asks = ({ call }: Flight): boolean => call.questions.some(({ via }) => 'request' in via);
    this.#connection.setAsking([...this.#calls.flights.values()].some(asks));
  }

  #automatic(method: string): string | undefined {
    if (method === 'roots/list') return JSON.stringify({ roots: this.#connection.server.roots });
    return method === 'ping' ? '{}' : undefined;
  }

  #answerRound(flight: Flight, question: Question, key: string, result: string): void {
    flight.answers.push([key, oneLine(result)]);
    this.#remove(flight, question);
    this.#calls.advance(flight);
  }

  #respond(id: Json, answer: Answer, call: Call): void {
    const refusal = 'refusal' in answer && JSON.stringify({ code: USER_REJECTED, message: answer.refusal });
    if ('result' in answer) this.#connection.rpc.respond(id, 'result', oneLine(answer.result), tagOf(call));
    else if (refusal) this.#connection.rpc.respond(id, 'error', refusal, tagOf(call));
  }

  /** A server's request does not name its cause, unless that is a task. It goes to the newest call without one. */
  #place(question: Question): void {
    const taskId = asObject(asObject(question.params._meta)['io.modelcontextprotocol/related-task']).taskId;
    const running = [...this.#calls.flights.values()].filter(({ begun, call }) => begun && call.origin !== 'server');
    const flight =
      running.find(({ call }) => call.task && call.task.id === taskId) ??
      running.findLast(({ call }) => !call.questions.length) ??
      running.at(-1) ??
      this.#cardFor(question);
    this.#calls.update(flight, { questions: [...flight.call.questions, question] });
  }

  #cardFor({ method, params }: Question): Flight {
    const request = {
      server: this.#connection.server.name,
      method,
      params: stringifyJson(params),
      origin: 'server',
    } as const;
    return Object.assign(this.#calls.add(newCall(request, this.#connection.now)), { begun: true });
  }

  /** The call that a question stood on has ended. The server may still be waiting, for the sake of another. */
  #rehome(question: Question, id: Json, ended: Call): void {
    if (!this.#connection.state.session) return;
    const abandoned = ended.state === 'cancelled' && (ended.origin === 'server' || !this.#calls.flights.size);
    if (abandoned) this.#respond(id, { refusal: 'The call was cancelled.' }, ended);
    else this.#place(question);
  }

  #drop(id: Json | undefined): void {
    for (const flight of this.#calls.flights.values()) {
      const question = flight.call.questions.find(({ via }) => 'request' in via && via.request === id);
      if (question) this.#remove(flight, question);
    }
  }

  #remove(flight: Flight, question: Question): void {
    const questions = flight.call.questions.filter((other) => other !== question);
    this.#calls.update(flight, flight.call.origin === 'server' ? { questions, state: 'done' } : { questions });
    this.countOpen();
  }
}
