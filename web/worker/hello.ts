import { config } from 'zod';
import { createHelloServer } from '../../examples/hello/server.ts';
import { serveInMemory } from '../../shared/connection/in-memory.ts';
import type { StartLocal } from '../../shared/connection/local-server.ts';

// The page's CSP forbids eval.
config({ jitless: true });

export const startHello: StartLocal = (events) => serveInMemory(createHelloServer, events);
