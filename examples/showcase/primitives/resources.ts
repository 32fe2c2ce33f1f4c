// A resource is data with a URI. Its contents are either `text`, or bytes as base64 in `blob`.
import type { McpServer } from '@modelcontextprotocol/server';
import guide from '../guide.md?raw';
import { checkerboardPng } from '../media-files.ts';
import { PLANETS } from '../planets.ts';

interface Example {
  name: string;
  description: string;
  mimeType: string;
  read(): { text: string } | { blob: string };
}

const RESOURCES: Example[] = [
  {
    name: 'guide',
    description: 'What to try on this server.',
    mimeType: 'text/markdown',
    read: () => ({ text: guide }),
  },
  {
    name: 'planets.json',
    description: 'The planets, as JSON.',
    mimeType: 'application/json',
    read: () => ({ text: JSON.stringify(PLANETS, null, 2) }),
  },
  {
    name: 'checkerboard.png',
    description: 'A picture.',
    mimeType: 'image/png',
    read: () => ({ blob: checkerboardPng('#0f766e', 8, 24) }),
  },
  {
    name: 'bytes.bin',
    description: 'Every byte from 0 to 255: something to download, not to read.',
    mimeType: 'application/octet-stream',
    read: () => ({ blob: Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)).toString('base64') }),
  },
];

export function addResources(server: McpServer): void {
  for (const { name, description, mimeType, read } of RESOURCES) {
    server.registerResource(name, `showcase://${name}`, { description, mimeType }, (uri) => ({
      contents: [{ uri: uri.href, mimeType, ...read() }],
    }));
  }
}
