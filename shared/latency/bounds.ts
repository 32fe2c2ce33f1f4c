import { LIMITS } from '../limits.ts';

export const { repeatTimes: MAX_TIMES, repeatConcurrency: MAX_CONCURRENCY } = LIMITS;
