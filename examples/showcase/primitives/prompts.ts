// A prompt is a template for messages that a person picks, often as a slash command. Its arguments are strings.
import { completable, type McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { PLANET_NAMES, findPlanet, startingWith } from '../planets.ts';

export function addPrompts(server: McpServer): void {
  server.registerPrompt('explain_mcp', { description: 'Asks what MCP is. It takes no arguments.' }, () => ({
    messages: [
      {
        role: 'user',
        content: { type: 'text', text: 'In three sentences: what are a host, a client and a server in MCP?' },
      },
    ],
  }));

  server.registerPrompt(
    'plan_moon_trip',
    {
      description: 'Asks for a travel plan. Choose the planet first: it decides which moons are suggested.',
      argsSchema: z.object({
        planet: completable(z.string().max(50).describe('A planet.'), (typed) => startingWith(typed, PLANET_NAMES)),
        // The client sends along the arguments that are filled in already.
        moon: completable(z.string().max(50).describe('One of its moons.'), (typed, context) =>
          startingWith(typed, findPlanet(context?.arguments?.planet)?.moons ?? []),
        ),
      }),
    },
    ({ planet, moon }) => ({
      messages: [
        { role: 'user', content: { type: 'text', text: `Plan a weekend on ${moon}, a moon of ${planet}.` } },
        { role: 'assistant', content: { type: 'text', text: 'Gladly. What should the plan begin with?' } },
        { role: 'user', content: { type: 'text', text: 'With what to pack.' } },
      ],
    }),
  );
}
