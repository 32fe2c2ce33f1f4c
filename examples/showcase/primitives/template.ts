// A template stands for a whole family of resources. Completion suggests values while a person types.
import { ResourceNotFoundError, ResourceTemplate, type McpServer } from '@modelcontextprotocol/server';
import { PLANET_NAMES, findPlanet, startingWith } from '../planets.ts';

export function addTemplate(server: McpServer): void {
  server.registerResource(
    'planet',
    new ResourceTemplate('showcase://planets/{name}', {
      list: undefined,
      complete: { name: (typed) => startingWith(typed, PLANET_NAMES) },
    }),
    { description: 'One planet, by its name.', mimeType: 'application/json' },
    (uri, { name }) => {
      const planet = findPlanet(String(name));
      if (!planet) throw new ResourceNotFoundError(uri.href);
      return { contents: [{ uri: uri.href, mimeType: 'application/json', text: JSON.stringify(planet, null, 2) }] };
    },
  );
}
