// Rows of the section `scale` in which one request, or what comes of it, is large.
import * as make from './scale-inputs.js';
import { DONE, URI, WORK, members, paged, step, working } from './scale-script.js';

const { text, times, words } = make;

/** One request through each interface. The page shows a long result in part, so `Raw`, its toolbar, stands for it. */
const request = (method, view, command, params) => ({
  async page({ go, see, run }) {
    await go(view);
    await see('main form');
    return () => run('Raw');
  },
  socket:
    ({ ask }) =>
    () =>
      ask(method, params),
  terminal:
    ({ run }) =>
    () =>
      run(command, DONE),
});
const CALL = request('tools/call', 'tool/s/work', ['call', 'work'], { name: 'work', _meta: { progressToken: 1 } });
const READ = request('resources/read', `resource/s/${encodeURIComponent(URI)}`, ['read', URI], { uri: URI });
const PROMPT = request('prompts/get', 'prompt/s/work', ['prompt', 'work'], { name: 'work' });

const returning = (result) => ({ ...CALL, script: (size) => ({ 'tools/call': [step(result(size))] }) });
const content = (parts) => returning((size) => ({ content: [...parts(size), text(DONE)] }));
const reading = (item) => ({
  ...READ,
  script: (size) => ({
    'resources/read': [step({ contents: [item(size), { text: DONE }].map((one) => ({ uri: URI, ...one })) })],
  }),
});
const notifying = (name, params) => ({
  ...CALL,
  script: (size) => working({ before: times(size, (at) => members(`notifications/${name}`, params(at, size))) }),
});

/** A call during which the server asks. On the page, `button` answers. */
const asking = (method, params, button, result) => ({
  script: (size) => working({ question: members(method, params(size)) }),
  async page(driver) {
    const run = await CALL.page(driver);
    return () => Promise.all([run(), driver.press(button, 'article button')]);
  },
  socket({ client, ask }) {
    client.socket.once('message', (line) =>
      client.send(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(line).id, result })),
    );
    return CALL.socket({ ask });
  },
});

/** A call with these arguments. On the page they are pasted as JSON, shown as fields, edited in one, and sent. */
const sending = (inputSchema, args) => ({
  script: (size) => {
    const { properties, ...rest } = inputSchema(size);
    const first = { first: { type: 'string' }, ...properties };
    return paged('tools', [{ ...WORK, inputSchema: { type: 'object', ...rest, properties: first } }]);
  },
  async page({ page, go, press, fill, see, run }, size) {
    const json = make.toJson(args(size));
    return async () => {
      await go('tool/s/work');
      await press('JSON', 'main form');
      await fill('main form textarea[data-multiline][aria-label]', json);
      await press('Form', 'main form');
      await see('main form .fields');
      // Long lists of fields are drawn over several frames.
      await page.waitForFunction(() => {
        const before = globalThis.fields;
        return before === (globalThis.fields = document.querySelectorAll('main form *').length);
      });
      await fill('main form .fields textarea', 'edited');
      await run(DONE);
    };
  },
  socket({ client }, size) {
    const line = make.toJson({
      jsonrpc: '2.0',
      id: 'call',
      method: 'tools/call',
      params: { name: 'work', arguments: args(size) },
    });
    return async () => {
      const { error } = await client.raw(line, 'call');
      if (error) throw new Error(error.message);
    };
  },
  terminal({ run }, size) {
    const json = make.toJson(args(size));
    return () => run(['call', 'work', '-'], DONE, json);
  },
});

const ROW_SCHEMA = {
  type: 'object',
  properties: { id: { type: 'integer' }, name: { type: 'string' }, score: { type: 'number' } },
};
const ROWS_SCHEMA = { type: 'object', properties: { rows: { type: 'array', items: ROW_SCHEMA } } };

export const CALLS = {
  text: { work: 'a text of 700 KiB', size: 700, ...content((kib) => [text(make.prose(kib))]) },
  markdown: { work: 'Markdown of 20 KiB', size: 20, ...content((kib) => [text(make.markdown(kib))]) },
  json: {
    work: '3,000 rows as JSON in a text',
    size: 3000,
    ...content((rows) => [text(make.toJson(times(rows, make.record)))]),
  },
  repeated: {
    work: '2,000 rows, structured and as text',
    size: 2000,
    ...returning((count) => {
      const structuredContent = { rows: times(count, make.record) };
      return { content: [text(make.toJson(structuredContent)), text(DONE)], structuredContent };
    }),
  },
  rows: {
    work: '7,000 rows, with an output schema',
    size: 7000,
    ...CALL,
    script: (rows) => ({
      ...paged('tools', [{ ...WORK, outputSchema: ROWS_SCHEMA }]),
      'tools/call': [step({ content: [text(DONE)], structuredContent: { rows: times(rows, make.record) } })],
    }),
  },
  image: { work: 'an image of 500 KiB', size: 500, ...content((kib) => [make.image(kib)]) },
  parts: { work: '50 parts of all kinds', size: 50, ...content((parts) => times(parts, make.part)) },
  'read-text': {
    work: 'a text resource of 500 KiB',
    size: 500,
    ...reading((kib) => ({ mimeType: 'text/plain', text: make.prose(kib) })),
  },
  'read-binary': {
    work: 'a binary resource of 1 MiB',
    size: 1024,
    ...reading((kib) => ({ mimeType: 'application/zip', blob: make.bitmap(kib) })),
  },
  messages: {
    work: 'a prompt of 100 messages',
    size: 100,
    ...PROMPT,
    script: (count) => ({
      'prompts/get': [step({ messages: [...times(count, make.message), { role: 'user', content: text(DONE) }] })],
    }),
  },
  logs: {
    work: '3,000 log messages',
    size: 3000,
    ...notifying('message', (at) => ({ level: 'info', data: at % 4 ? words(20) : make.record(at) })),
  },
  progress: {
    work: '2,000 progress notifications',
    size: 2000,
    ...notifying('progress', (at, total) => ({ progressToken: 'TOKEN', progress: at + 1, total, message: words(6) })),
  },
  stderr: {
    work: '3,000 lines of stderr',
    size: 3000,
    ...CALL,
    script: (lines) => working({ stderr: times(lines, () => words(20)) }),
  },
  elicitation: {
    work: 'an elicitation of 20 fields',
    size: 20,
    ...asking(
      'elicitation/create',
      (fields) => ({ message: words(20), requestedSchema: make.flatSchema(fields) }),
      'Accept',
      { action: 'accept', content: {} },
    ),
    terminal:
      ({ converse }) =>
      () =>
        converse(['call', 'work'], DONE),
  },
  sampling: {
    work: 'sampling with 100 messages',
    size: 100,
    ...asking('sampling/createMessage', (count) => ({ messages: times(count, make.message), maxTokens: 100 }), 'Send', {
      role: 'assistant',
      content: text('Yes'),
      model: 'bench',
    }),
    terminal:
      ({ run }) =>
      () =>
        run(['chat', '--mock', '--allow-sampling', 'mcp__s__work {}'], DONE),
  },
  argument: {
    work: 'an argument of 30 KiB',
    size: 30,
    ...sending(
      () => ({ properties: { body: { type: 'string' } } }),
      (kib) => ({ body: make.prose(kib) }),
    ),
  },
  fields: { work: 'a form of 40 fields', size: 40, ...sending(make.schema, () => ({ first: words(5) })) },
  array: {
    work: 'a form with a list of 200 objects',
    size: 200,
    ...sending(
      () => ROWS_SCHEMA,
      (rows) => ({ rows: times(rows, make.record) }),
    ),
  },
};
