import type { Command } from 'commander';

export function addChatCommands(_program: Command): void {}
