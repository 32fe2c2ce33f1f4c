import type { Bridge } from '../http/bridge.ts';

export function serveApps(_bridge: Bridge, _options: object): void {}
