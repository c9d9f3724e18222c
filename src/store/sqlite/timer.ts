import type { Database } from "../database.ts";
import type { Dispatcher } from "../queue.ts";

/** Short enough for setTimeout, and to notice a changed clock or another process's wakes. */
const LONGEST_SLEEP_MS = 60_000;

/** One timer, set for the earliest wake, however many are stored. */
export function timerDispatcher(database: Database): Dispatcher {
  let sweep: (() => Promise<void>) | undefined;
  let timer: NodeJS.Timeout | undefined;
  let ringsAt = Infinity;

  function ringBy(at: number): void {
    const now = Date.now();
    if (!sweep || (at >= ringsAt && ringsAt > now)) return;
    clearTimeout(timer);
    ringsAt = Math.min(at, ringsAt, now + LONGEST_SLEEP_MS);
    timer = setTimeout(() => void ring(), Math.max(0, Math.min(ringsAt - now, LONGEST_SLEEP_MS)));
  }

  async function ring(): Promise<void> {
    const now = Date.now();
    ringsAt = Infinity;
    ringBy(now + LONGEST_SLEEP_MS);
    // If reading fails, so does the sweep, which reports it.
    const [next] = await database
      .query<{ due: number | null }>("SELECT MIN(due) AS due FROM party_wakes WHERE due > ?", now)
      .catch(() => []);
    ringBy(next?.due ?? Infinity);
    await sweep?.();
  }

  return {
    async start(queue) {
      sweep = queue.sweep;
      await ring();
    },
    async announce(_query, _key, at) {
      if (at > Date.now()) ringBy(at);
    },
    // One bot has the folder, and any other process accepts only keys of its own.
    claim: async () => () => {},
    async stop() {
      sweep = undefined;
      clearTimeout(timer);
    },
  };
}
