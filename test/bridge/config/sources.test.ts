import { expect, test } from 'vitest';
import { mergePermissions } from '../../../bridge/config/sources.ts';

test('every form of rule follows a server that got another name', () => {
  const merged = {};
  const deny = ['mcp__a', 'mcp__a__x', 'prompt__a__p', 'resource__a__file:///*', 'mcp__[a]__b__c', 'mcp__ab__x'];
  mergePermissions(merged, { guests: { deny } }, new Map([['a', ['a-2']]]));
  expect(merged.guests.deny).toEqual([
    'mcp__a-2',
    'mcp__a-2__x',
    'prompt__a-2__p',
    'resource__a-2__file:///*',
    'mcp__[a-2]__b__c',
    'mcp__ab__x',
  ]);
});
