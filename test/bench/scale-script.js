// Writes what scale-server.js plays.
import { text, times, toJson } from './scale-inputs.js';

/** Ends each piece of work, and is in no input. */
export const DONE = 'ALL-DONE';
export const URI = 'file:///work';
export const WORK = { name: 'work', description: 'Does the work.', inputSchema: { type: 'object', properties: {} } };

const PAGE_SIZE = 100;

/** The members of a notification or a request, as the script holds them. */
export const members = (method, params) => toJson({ method, params }).slice(1, -1);
export const step = (result, more) => ({ result: toJson(result), ...more });

/** A list in pages. */
export const paged = (kind, items) => ({
  [`${kind}/list`]: times(Math.ceil(items.length / PAGE_SIZE), (page) => {
    const end = (page + 1) * PAGE_SIZE;
    return step({ [kind]: items.slice(end - PAGE_SIZE, end), nextCursor: end < items.length ? `${end}` : undefined });
  }),
});

/** What `work` does before it answers. */
export const working = (more) => ({ 'tools/call': [step({ content: [text(DONE)] }, more)] });

/** A whole server: a tool and a prompt named `work` and a resource, but for the methods in `own`. */
export const scriptWith = (own) => ({
  initialize: [
    step({
      protocolVersion: '2025-11-25',
      capabilities: { tools: { listChanged: true }, resources: {}, prompts: {}, logging: {}, completions: {} },
      serverInfo: { name: 'scale', version: '1.0.0' },
    }),
  ],
  ping: [step({})],
  'logging/setLevel': [step({})],
  'resources/templates/list': [step({ resourceTemplates: [] })],
  ...paged('tools', [WORK]),
  ...paged('resources', [{ uri: URI, name: 'file' }]),
  ...paged('prompts', [{ name: 'work', arguments: [{ name: 'topic' }] }]),
  ...working(),
  ...own,
});
