import type { Host } from '../../shared/host/host.ts';
import { asString } from '../../shared/json/json.ts';
import { say } from './terminal-host.ts';

/** A command has nobody to ask, so it says what the server wanted, and refuses rather than hangs. */
export function answerInTerminal(host: Host): void {
  const refused = new Set<string>();
  host.listen((event) => {
    if (event.type !== 'call') return;
    const { server, id, questions } = event.call;
    for (const question of questions) {
      const key = `${id} ${question.id}`;
      if (refused.has(key)) continue;
      refused.add(key);
      const elicits = question.method === 'elicitation/create';
      const wish = elicits ? `asks: ${asString(question.params.message) ?? ''}` : 'asks for a reply from a model.';
      say(`The server ${wish}\nThis was declined. Make the call from the page to answer it.`);
      const answer = elicits ? { result: '{"action":"decline"}' } : { refusal: 'The user declined to sample a model.' };
      queueMicrotask(() => host.answer(server, id, question.id, answer));
    }
  });
}
