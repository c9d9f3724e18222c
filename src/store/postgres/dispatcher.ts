import { randomUUID } from "node:crypto";
import { messageOf } from "../../base/problem.ts";
import type { Telemetry } from "../../base/telemetry.ts";
import { inBatches } from "../batches.ts";
import type { Database } from "../database.ts";
import type { Dispatcher, Wake } from "../queue.ts";
import { WakeTimer } from "../timer.ts";
import { type Session, WAKE_CHANNEL } from "./session.ts";

/** How long the keys of a killed process wait for another. */
const RECOVERY_MS = 2000;

type Announcement = Wake & { sender: string; isDue: boolean };

/**
 * Every process is told of a wake that is due or soon will be, and the one that gets the key's lock works
 * it. Each finds the later wakes, and those of a dead process, when its timer next rings.
 */
export function postgresDispatcher(database: Database, session: Session, log?: Telemetry["log"]): Dispatcher {
  const sender = randomUUID();
  const timer = new WakeTimer(database, RECOVERY_MS);
  const warn = (error: unknown): void => log?.warn({ reason: messageOf(error) }, "Postgres is not answering");

  // Not in the wake's own transaction: those that notify commit one at a time, each waiting for the disk.
  const notify = inBatches((announcements: Announcement[]) =>
    database.query(
      "SELECT pg_notify(?, payload) FROM json_array_elements_text(?) payload",
      WAKE_CHANNEL,
      JSON.stringify(announcements.map((announcement) => JSON.stringify(announcement))),
    ),
  );

  return {
    start({ woken, sweep, claimsLost }) {
      session.on("lost", claimsLost);
      session.on("notification", (payload) => {
        const wake = JSON.parse(payload) as Announcement;
        if (!wake.isDue) timer.ringBy(wake.due);
        else if (wake.sender !== sender) woken(wake);
      });
      return timer.start(() => session.check().then(sweep, warn));
    },

    async announce(wake) {
      const wait = wake.due - Date.now();
      if (wait < 2 * RECOVERY_MS) await notify({ ...wake, sender, isDue: wait <= 0 }).catch(warn);
    },

    async claim(key) {
      const release = await session.tryLock(`job ${key}`);
      if (!release) return undefined;
      try {
        // Whoever had the key may have left a write to its list on the way, which the new job must see.
        if (!(await session.isFree(key))) await database.transaction([key], async () => {});
        return release;
      } catch (error) {
        await release();
        throw error;
      }
    },

    stop: () => timer.stop(),
  };
}
