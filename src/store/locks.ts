import { setTimeout as sleep } from "node:timers/promises";
import type { Store } from "./store.ts";

export type Release = () => void | Promise<void>;

/** Takes a lock that dies with the process, or gives `undefined` if another process has it. */
export type TryLock = (key: string) => Promise<Release | undefined>;

const RETRY_MS = 10;

/** Holders in this process queue up in order, and only the first of them contends with other processes. */
export function keyLocks(tryLock: TryLock): Store["lock"] {
  const lastInLine = new Map<string, Promise<unknown>>();

  async function hold<T>(key: string, work: () => Promise<T>): Promise<T> {
    let release: Release | undefined;
    while (!(release = await tryLock(`lock ${key}`))) await sleep(RETRY_MS);
    try {
      return await work();
    } finally {
      await release();
    }
  }

  return (key, work) => {
    const result = (lastInLine.get(key) ?? Promise.resolve()).then(() => hold(key, work));
    const leave = (): void => {
      if (lastInLine.get(key) === turn) lastInLine.delete(key);
    };
    const turn = result.then(leave, leave);
    lastInLine.set(key, turn);
    return result;
  };
}
