// JSON has no bytes, so images and audio travel as base64 with a MIME type.
import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { checkerboardPng, toneWav } from '../media-files.ts';
import { READ_ONLY } from '../results.ts';

export function addMedia(server: McpServer): void {
  server.registerTool(
    'draw_checkerboard',
    {
      description: 'Returns a picture of a checkerboard.',
      inputSchema: z.object({
        color: z
          .string()
          .regex(/^#[0-9a-fA-F]{6}$/)
          .default('#2563eb')
          .describe('The dark squares, as #rrggbb.'),
      }),
      annotations: READ_ONLY,
    },
    ({ color }) => ({ content: [{ type: 'image', mimeType: 'image/png', data: checkerboardPng(color, 8, 24) }] }),
  );

  server.registerTool(
    'play_tone',
    {
      description: 'Returns one second of sound.',
      inputSchema: z.object({ hertz: z.number().min(100).max(2000).default(440).describe('The pitch.') }),
      annotations: READ_ONLY,
    },
    ({ hertz }) => ({ content: [{ type: 'audio', mimeType: 'audio/wav', data: toneWav(hertz) }] }),
  );
}
