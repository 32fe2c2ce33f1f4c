// aimock, which speaks the wire formats of Anthropic and OpenAI, on loopback. Plain JavaScript for the benchmark's sake.

import { createServer } from 'node:http';
import { LLMock } from '@copilotkit/aimock';
import { later } from './gangway.js';

export const KEY = 'sk-test-0123456789abcdef';

/** Hides any real provider of the person who runs the tests. */
export const NO_KEYS = Object.fromEntries(
  [
    'ANTHROPIC_API_KEY',
    'ANTHROPIC_BASE_URL',
    'OPENAI_API_KEY',
    'OPENAI_BASE_URL',
    'GANGWAY_MODEL_KEY',
    'GANGWAY_MODEL_URL',
  ].map((name) => [name, '']),
);

/** The variables that lead a provider to `url`. */
export const envFor = (provider, url, key = KEY) => ({
  ...NO_KEYS,
  ...{
    anthropic: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: key },
    openai: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: key },
    compatible: { GANGWAY_MODEL_URL: `${url}/v1`, GANGWAY_MODEL_KEY: key },
  }[provider],
});

/** Returns the mock, with the `args` and `env` that make Gangway use it. */
export async function startModel(provider = 'openai') {
  const mock = new LLMock({ host: '127.0.0.1', port: 0, auth: { apiKeys: [KEY] } });
  await mock.start();
  later(() => mock.stop());
  return { mock, args: ['--provider', provider, '--model', 'test-model'], env: envFor(provider, mock.url) };
}

export const calling = (...calls) => ({
  toolCalls: calls.map(([name, args]) => ({ name, arguments: typeof args === 'string' ? args : JSON.stringify(args) })),
});

const USAGE = { input_tokens: 30, output_tokens: 10, prompt_tokens: 30, completion_tokens: 10 };

/** Answers a message with these responses in turn, and then with the text of every tool result of that turn. */
export function script(mock, message, ...responses) {
  mock.addFixture({
    match: { userMessage: message },
    response({ messages }) {
      const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
      const results = turn.filter(({ role }) => role === 'tool').map(({ content }) => content);
      const next = responses[turn.filter(({ role }) => role === 'assistant').length];
      const given = typeof next === 'function' ? next(results) : next;
      return { usage: USAGE, ...(given ?? { content: `I was told: ${results.join(' | ')}` }) };
    },
  });
}

/** An endpoint that answers as the test says. Returns its URL. */
export async function endpoint(answer) {
  const server = createServer(answer);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  later(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
