import { afterEach } from 'vitest';
import { cleanUp } from './gangway.js';

afterEach(cleanUp);
