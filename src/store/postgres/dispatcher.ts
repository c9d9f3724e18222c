import { createHash, randomUUID } from "node:crypto";
import { PgBoss } from "pg-boss";
import { messageOf } from "../../base/problem.ts";
import type { Telemetry } from "../../base/telemetry.ts";
import type { Database, Query } from "../database.ts";
import type { Dispatcher } from "../queue.ts";
import { connectionTo, explain } from "./database.ts";
import { type Session, WAKE_CHANNEL } from "./session.ts";

const ALARMS = "party-alarms";

/** How long the keys of a killed process wait for another. */
const RECOVERY_MS = 2000;

async function notify(query: Query, payload: string): Promise<void> {
  await query("SELECT pg_notify(?, ?)", WAKE_CHANNEL, payload);
}

/**
 * A wake for now is told to every process, because a pg-boss worker cannot choose its keys and cannot
 * reach a job that is running. The one that gets the key's lock works it. A wake for later is a pg-boss
 * job, one for each key, which rings in one process and has them all look.
 */
export async function postgresDispatcher(
  url: string,
  database: Database,
  session: Session,
  log?: Telemetry["log"],
): Promise<Dispatcher> {
  const sender = randomUUID();
  const warn = (error: unknown): void => log?.warn({ reason: messageOf(error) }, "Postgres is not answering");
  const { application_name, connectionTimeoutMillis } = connectionTo(url);
  const boss = new PgBoss({
    connectionString: url,
    application_name,
    connectionTimeoutMillis,
    max: 2,
    schedule: false,
  });
  // What it emits has a message, but is not always an Error.
  boss.on("error", ({ message }) => warn(message));
  try {
    await boss.start();
    await boss.createQueue(ALARMS, { deleteAfterSeconds: 3600 });
  } catch (error) {
    await boss.stop({ graceful: false });
    explain(error);
  }
  let recovery: NodeJS.Timeout | undefined;
  let stopped = false;

  return {
    async start({ woken, sweep, claimsLost }) {
      session.on("lost", claimsLost);
      session.on("notification", (payload) => {
        if (payload === "") void sweep();
        else if (!payload.startsWith(sender)) woken(payload.slice(sender.length));
      });
      const recover = async (): Promise<void> => {
        await session.check().then(sweep, warn);
        if (!stopped) recovery = setTimeout(() => void recover(), RECOVERY_MS);
      };
      await recover();
      await boss.work(ALARMS, { batchSize: 500, pollingIntervalSeconds: 0.5 }, () =>
        notify(database.query, ""),
      );
    },

    async announce(query, key, at) {
      const now = Date.now();
      if (at <= now) return notify(query, sender + key);
      const [next] = await query<{ due: number }>(
        "SELECT MIN(due) AS due FROM party_wakes WHERE key = ? AND due > ?",
        key,
        now,
      );
      await boss.upsert(
        ALARMS,
        {},
        {
          // A hash, so that erasing a channel leaves no trace of it in pg-boss's tables.
          singletonKey: createHash("sha256").update(key).digest("hex"),
          startAfter: new Date(next?.due ?? at),
          db: {
            executeSql: async (sql, values = []) => ({ rows: await query(sql, ...(values as string[])) }),
          },
        },
      );
    },

    async claim(key) {
      const release = await session.tryLock(`job ${key}`);
      // Whoever had the key may have left a write to its list on the way, which the new job must see.
      if (release) {
        await database
          .transaction([key], async () => {})
          .catch(async (error: unknown) => {
            await release();
            throw error;
          });
      }
      return release;
    },

    async stop() {
      stopped = true;
      clearTimeout(recovery);
      await boss.stop({ graceful: false });
    },
  };
}
