import type { KeyvStorageAdapter } from "keyv";
import type { Database } from "./database.ts";
import type { TryLock } from "./locks.ts";
import type { Dispatcher } from "./queue.ts";
import type { Store } from "./store.ts";

/** The parts of a store that differ between SQLite and Postgres. */
export interface Backend {
  /** Already migrated. */
  database: Database;
  keyvAdapter: KeyvStorageAdapter;
  dispatcher: Dispatcher;
  tryLock: TryLock;
  transient: Store["transient"];
  close(): Promise<void>;
}
