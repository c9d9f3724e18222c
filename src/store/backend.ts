import type { Keyv } from "keyv";
import type { Database, Query } from "./database.ts";
import type { TryLock } from "./locks.ts";
import type { Dispatcher } from "./queue.ts";
import type { Store } from "./store.ts";

/** The parts of a store that differ between SQLite and Postgres. */
export interface Backend {
  /** Already migrated. */
  database: Database;
  /** A Keyv whose reads and writes are part of the transaction that `query` belongs to, if any. */
  keyvOn: (query: Query) => Keyv;
  dispatcher: Dispatcher;
  tryLock: TryLock;
  transient: Store["transient"];
  close(): Promise<void>;
}
