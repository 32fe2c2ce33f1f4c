// A tool can point at resources instead of pasting them in. The host then reads only those that it needs.
import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { PLANET_NAMES, startingWith } from '../planets.ts';
import { READ_ONLY } from '../results.ts';

export function addResourceLinks(server: McpServer): void {
  server.registerTool(
    'search_planets',
    {
      description: 'Finds planets by name, and returns a link to a resource for each.',
      inputSchema: z.object({ prefix: z.string().max(20).default('M').describe('How the name begins.') }),
      annotations: READ_ONLY,
    },
    ({ prefix }) => {
      const links = startingWith(prefix, PLANET_NAMES).map((name) => ({
        type: 'resource_link' as const,
        uri: `showcase://planets/${name}`,
        name,
        mimeType: 'application/json',
      }));
      return { content: [{ type: 'text', text: `Planets found: ${links.length}.` }, ...links] };
    },
  );
}
