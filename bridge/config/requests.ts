import type { Bridge } from '../http/bridge.ts';

export function serveConfig(_bridge: Bridge): void {}
