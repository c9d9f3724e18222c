import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 60_000;
/** Times are stamped where things happen, so how often we look changes no figure. */
const LOOK_EVERY_MS = 10;

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** By nearest rank. Of no values it is NaN, which no table will show. */
const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? NaN;

export const median = (values: number[]): number => percentile(values, 0.5);
export const p95 = (values: number[]): number => percentile(values, 0.95);

/** The mean of the middle half. Of whole milliseconds near ten, a median would move in steps of a tenth. */
export function middleMean(values: number[]): number {
  const quarter = Math.floor(values.length / 4);
  const middle = values.toSorted((a, b) => a - b).slice(quarter, values.length - quarter);
  return sum(middle) / middle.length;
}

export const range = (count: number): number[] => [...Array(count).keys()];

/** Like `map`, but each waits for the one before. */
export async function inTurn<T, R>(items: T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) results.push(await work(item));
  return results;
}

export async function timed<T>(work: () => T | Promise<T>): Promise<{ ms: number; result: T }> {
  const began = performance.now();
  const result = await work();
  return { ms: performance.now() - began, result };
}

/** Resolves to the first thing that `look` finds. */
export async function until<T>(what: string, look: () => T | undefined | false): Promise<T> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(LOOK_EVERY_MS)) {
    const found = look();
    if (found) return found;
  }
  throw new Error(`Waited in vain for ${what}`);
}
