// Of one run of repeated calls.

export const MAX_TIMES = 1_000_000;
export const MAX_CONCURRENCY = 256;
