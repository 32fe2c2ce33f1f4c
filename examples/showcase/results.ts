import type { CallToolResult } from '@modelcontextprotocol/server';

/** The simplest result of a tool: one block of text. */
export const textResult = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] });

/** Annotations of a tool that changes nothing and reaches nothing outside its server. */
export const READ_ONLY = { readOnlyHint: true, openWorldHint: false };

/** Unless told otherwise, a host must assume that a tool which changes something may destroy something. */
export const HARMLESS_CHANGE = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };
