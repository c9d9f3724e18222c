/** Gives the wait before another try, from the number of failures before the last: it doubles with each. */
export const backOff =
  (firstMs: number, longestMs = Infinity) =>
  (retries: number): number =>
    Math.min(firstMs * 2 ** retries, longestMs);
