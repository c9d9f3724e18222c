import type { Telemetry } from "../base/telemetry.ts";
import { sqlCounters } from "./counters.ts";
import { sqlLists } from "./lists.ts";
import { keyLocks } from "./locks.ts";
import { JobQueue } from "./queue.ts";
import { openSqlite } from "./sqlite/backend.ts";
import { checkFolder } from "./sqlite/folder.ts";
import type { Store } from "./store.ts";
import { sqlTransfer } from "./transfer.ts";
import { keyvValues } from "./values.ts";

export { claimDataFolder } from "./sqlite/folder.ts";

interface StoreOptions {
  dataDir: string;
  /** With this, the data is in Postgres and `dataDir` is not used. */
  databaseUrl?: string;
  telemetry?: Telemetry;
}

export async function openStore({ dataDir, databaseUrl, telemetry }: StoreOptions): Promise<Store> {
  const backend = databaseUrl
    ? await (await import("./postgres/backend.ts")).openPostgres(databaseUrl, telemetry?.log)
    : await openSqlite(dataDir, telemetry?.log);
  const { database } = backend;
  const queue = new JobQueue(database, backend.dispatcher, telemetry?.log);
  let closed: Promise<void> | undefined;
  return {
    values: keyvValues(backend.keyvOn, database),
    lists: sqlLists(database, queue),
    counters: sqlCounters(database),
    queue,
    transfer: sqlTransfer(database, queue),
    transient: backend.transient,
    lock: keyLocks(backend.tryLock),
    async checkWrite() {
      if (!databaseUrl) checkFolder(dataDir);
      await database.transaction(["format"], async (query) => {
        await query("INSERT INTO party_format VALUES (0)");
        await query("DELETE FROM party_format WHERE version = 0");
      });
    },
    scrub: (how) => database.scrub(how),
    oweScrub: async () => database.oweScrub?.(),
    close() {
      queue.close();
      return (closed ??= backend.close());
    },
  };
}
