import type { Question } from '../../shared/calls/call.ts';
import type { Answer } from '../../shared/calls/questions.ts';
import { samplingAnswer, samplingRequest } from '../../shared/chat/sampling.ts';
import { resultText } from '../../shared/content/result-text.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Host } from '../../shared/host/host.ts';
import type { StepRequest, StepResult } from '../../shared/wire/chat.ts';
import type { ChatPerson } from './chat-person.ts';
import { answerInTerminal } from './questions.ts';
import { say } from './terminal-host.ts';

export interface Sampler {
  person: ChatPerson;
  /** `--allow-sampling`. */
  allowed: boolean;
  step(request: StepRequest, signal: AbortSignal): Promise<StepResult>;
}

const DECLINED = { refusal: 'The user declined to sample a model.' };
const isSampling = ({ method }: Question): boolean => method === 'sampling/createMessage';

async function sample(
  server: string,
  { params }: Question,
  { person, allowed, step }: Sampler,
  signal: AbortSignal,
): Promise<Answer> {
  const request = samplingRequest(params);
  if (!allowed && !person.present) {
    person.refuse(`${server} asked for a reply from the model`, '--allow-sampling');
    return DECLINED;
  }
  if (!allowed) {
    const system = request.system ? `system:\n${request.system}\n\n` : '';
    const question = `${server} asks the model:\n${system}${resultText('prompts/get', params)}\nLet it answer? [y/N] `;
    if (!/^y(es)?$/i.test((await person.ask(question, signal)).trim())) return DECLINED;
  }
  return samplingAnswer(await step(request, signal));
}

/** Puts a server's sampling requests to the model, once approved, and its other questions to the person. */
export function answerInChat(host: Host, sampler: Sampler): void {
  const open = new Map<string, Map<string, AbortController>>();
  host.listen((event) => {
    if (event.type !== 'call') return;
    const { server, id, questions } = event.call;
    const earlier = open.get(id) ?? new Map<string, AbortController>();
    const asked = questions.filter(isSampling);
    const current = new Map(asked.map((question) => [question.id, earlier.get(question.id) ?? new AbortController()]));
    if (current.size) open.set(id, current);
    else open.delete(id);
    for (const [key, withdrawn] of earlier) if (!current.has(key)) withdrawn.abort();
    for (const question of asked.filter((each) => !earlier.has(each.id))) {
      const { signal } = current.get(question.id) as AbortController;
      void sample(server, question, sampler, signal)
        .catch((error: unknown) => (signal.aborted || say(messageOf(error)), { refusal: 'The model gave no reply.' }))
        .then((answer) => host.answer(server, id, question.id, answer));
    }
  });

  const others: Pick<Host, 'listen' | 'answer'> = {
    answer: (...given) => host.answer(...given),
    listen: (listener) =>
      host.listen((event) =>
        listener(
          event.type === 'call'
            ? { ...event, call: { ...event.call, questions: event.call.questions.filter((each) => !isSampling(each)) } }
            : event,
        ),
      ),
  };
  answerInTerminal(others as Host, sampler.person.present ? sampler.person.ask : undefined);
}
