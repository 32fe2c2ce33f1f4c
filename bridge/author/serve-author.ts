import type { Bridge } from '../http/bridge.ts';

export function serveAuthor(_bridge: Bridge, _options: object): void {}
