import type { Bridge } from '../http/bridge.ts';

export function serveChat(_bridge: Bridge, _options: object): void {}
