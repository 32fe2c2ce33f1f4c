// Elicitation is a server's question to the person. The handler runs twice: first it returns the question,
// then it runs again with the answer. In 2026-07-28 that is what happens on the wire, too. For an older
// client the SDK sends the question as a request of its own, while the call waits.
import { inputRequired, inputResponse, type McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { READ_ONLY, textResult } from '../results.ts';

// A form is flat: strings, numbers, booleans and choices, with no nested object.
const Order = z.object({
  name: z.string().min(1).max(50).meta({ title: 'Your name' }),
  drink: z.enum(['tea', 'coffee', 'cocoa']).meta({ title: 'Drink' }),
  sugars: z.number().int().min(0).max(5).default(0).meta({ title: 'Sugars' }),
  iced: z.boolean().default(false).meta({ title: 'Iced' }),
});

export function addElicitation(server: McpServer): void {
  server.registerTool(
    'order_drink',
    { description: 'Asks you to fill in a form before it answers.', annotations: READ_ONLY },
    ({ mcpReq }) => {
      const answer = inputResponse(mcpReq.inputResponses, 'order');
      if (answer.kind !== 'elicit') {
        const order = inputRequired.elicit({ message: 'What would you like to drink?', requestedSchema: Order });
        return inputRequired({ inputRequests: { order } });
      }
      // To decline is to say no; to cancel is to leave without saying.
      if (answer.action !== 'accept') return textResult(`Nothing was ordered: you chose to ${answer.action}.`);

      // An answer comes from the client, so it is checked like any other input.
      const order = Order.safeParse(answer.content);
      if (!order.success) return { ...textResult(z.prettifyError(order.error)), isError: true };
      const { name, drink, sugars, iced } = order.data;
      return textResult(`One ${iced ? 'iced' : 'hot'} ${drink} for ${name}. Sugars: ${sugars}.`);
    },
  );

  // A password or a payment must never pass through the client, so the server sends the person to a page.
  server.registerTool(
    'visit_page',
    { description: 'Asks you to open a web page, as a server would for a sign-in.', annotations: READ_ONLY },
    ({ mcpReq }) => {
      const answer = inputResponse(mcpReq.inputResponses, 'visit');
      if (answer.kind !== 'elicit') {
        const visit = inputRequired.elicitUrl({
          message: 'A real server would have you sign in here. This page is only a placeholder.',
          url: 'https://example.com/',
        });
        return inputRequired({ inputRequests: { visit } });
      }
      return textResult(
        answer.action === 'accept'
          ? 'You agreed to open the page. The client learns nothing of what you do there.'
          : `The page was not opened: you chose to ${answer.action}.`,
      );
    },
  );
}
