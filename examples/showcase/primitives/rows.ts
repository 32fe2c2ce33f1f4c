// An output schema promises the shape of `structuredContent`, so a host can check it and draw it as a table.
import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { PLANETS } from '../planets.ts';
import { READ_ONLY } from '../results.ts';

const Row = z.object({ name: z.string(), diameterKm: z.number(), yearDays: z.number(), rings: z.boolean() });

export function addRows(server: McpServer): void {
  server.registerTool(
    'list_planets',
    {
      description: 'Lists the planets as rows that follow an output schema.',
      inputSchema: z.object({
        rings: z.boolean().optional().describe('Only planets with rings, or only those without.'),
      }),
      outputSchema: z.object({ planets: z.array(Row) }),
      annotations: READ_ONLY,
    },
    ({ rings }) => {
      const planets = PLANETS.filter((planet) => rings === undefined || planet.rings === rings);
      // With no `content`, the SDK sends the same JSON as text too, for clients that read nothing else.
      return { structuredContent: { planets: planets.map(({ moons, ...row }) => row) } };
    },
  );
}
