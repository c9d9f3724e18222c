import { KeyvSqlite } from "@keyv/sqlite";
import { messageOf } from "../../base/problem.ts";
import type { Telemetry } from "../../base/telemetry.ts";
import type { Backend } from "../backend.ts";
import type { Database } from "../database.ts";
import { migrate } from "../migrations.ts";
import type { Dispatcher } from "../queue.ts";
import type { Store } from "../store.ts";
import { WakeTimer } from "../timer.ts";
import { keyvOver } from "../values.ts";
import { openSqliteDatabase } from "./database.ts";
import { fileLocks } from "./folder.ts";
import { StaleCopies } from "./stale-copies.ts";

/** Short enough for setTimeout, and to notice a changed clock or another process's wakes. */
const LONGEST_SLEEP_MS = 60_000;

export async function openSqlite(dataDir: string, log?: Telemetry["log"]): Promise<Backend> {
  const database = await openSqliteDatabase(dataDir);
  try {
    await migrate(database);
    const keyv = keyvOver(await keyvAdapter(database));
    const staleCopies = await StaleCopies.open(database);
    let isClosed = false;
    function removeStaleCopies(): void {
      // The timer's next ring tries again.
      staleCopies.catchUp().catch((error: unknown) => {
        if (!isClosed) log?.warn({ reason: messageOf(error) }, "erased rows may still have copies on disk");
      });
    }
    return {
      database: {
        ...database,
        oweScrub: () => staleCopies.beforeErasure(),
        async scrub(how) {
          if (!how?.rewrite) await staleCopies.afterErasure();
          await database.scrub(how);
        },
      },
      keyvOn: () => keyv,
      dispatcher: timerDispatcher(database, removeStaleCopies),
      tryLock: fileLocks(dataDir),
      transient: valuesInMemory(),
      close() {
        isClosed = true;
        return database.close();
      },
    };
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** Keyv shares our connection, so its writes are part of the transaction that they are made in. */
async function keyvAdapter(database: Database): Promise<KeyvSqlite> {
  const connection = {
    query: (sql: string, ...values: unknown[]) => database.query(sql, ...(values as string[])),
    close: async () => {},
  };
  const adapter = new KeyvSqlite({
    table: "party_values",
    driver: { name: "custom", connect: async () => connection },
  });
  await adapter.ready;
  return adapter;
}

function timerDispatcher(database: Database, onRing: () => void): Dispatcher {
  const timer = new WakeTimer(database, LONGEST_SLEEP_MS);
  return {
    start: ({ sweep }) =>
      timer.start(() => {
        onRing();
        return sweep();
      }),
    async announce({ due }) {
      if (due > Date.now()) timer.ringBy(due);
    },
    // One bot has the folder, and any other process accepts only keys of its own.
    claim: async () => () => {},
    stop: () => timer.stop(),
  };
}

function valuesInMemory(): Store["transient"] {
  const texts = new Map<string, string>();
  return {
    async update<T>(key: string, change: (value: T | undefined) => T | undefined) {
      const text = texts.get(key);
      const value = change(text === undefined ? undefined : (JSON.parse(text) as T));
      if (value === undefined) texts.delete(key);
      else texts.set(key, JSON.stringify(value));
      return value;
    },
  };
}
