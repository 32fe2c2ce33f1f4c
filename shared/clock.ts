/** Epoch ms with a fraction, from a clock that never runs backwards. */
export const now = (): number => performance.timeOrigin + performance.now();
