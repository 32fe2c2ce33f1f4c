import { expect, test } from 'vitest';
import { someone, useScratch } from './registry-setup.ts';

const { write, loadServers } = useScratch();

test.each(['\n', '\r\n', '\r', '\n  \n', '\n\t', ' \n', '\n  # C=3\n', '\nstray words\n'])(
  '%j between two lines of an envFile costs no variable',
  (gap) => {
    write('.env', ['A=1', 'EMPTY=', 'export B="two words"', '# C=4'].join(gap));
    const { env } = loadServers({ a: { command: 'node', envFile: '.env' } }).resolve('a', someone);
    expect([env.A, env.EMPTY, env.B, env.C]).toEqual(['1', '', 'two words', undefined]);
  },
);
