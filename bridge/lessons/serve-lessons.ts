import type { Bridge } from '../http/bridge.ts';

export function serveLessons(_bridge: Bridge, _options: object): void {}
