import { AsyncResource } from "node:async_hooks";
import { setImmediate } from "node:timers";
import { setTimeout as sleep } from "node:timers/promises";
import { DatabaseSync, type StatementSyncInstance } from "@photostructure/sqlite";
import { Problem } from "../../base/problem.ts";
import type { Database, Query } from "../database.ts";
import { storeClosed } from "../store.ts";
import { inFolder, privateFile } from "./folder.ts";

interface Write {
  /** Does the work, and gives the function that reports its result once it is on disk. */
  run(): Promise<() => void>;
  reject(error: unknown): void;
}

function connect(dataDir: string, busyMs: number): { query: Query; isWriting(): boolean; close(): void } {
  const file = inFolder(
    dataDir,
    () => new DatabaseSync(privateFile(dataDir, "partyline.db"), { timeout: busyMs }),
  );
  const statements = new Map<string, StatementSyncInstance>();
  return {
    query: async <Row>(sql: string, ...values: (string | number | null)[]) =>
      inFolder(dataDir, () => {
        if (!file.isOpen) throw storeClosed();
        const statement = statements.get(sql) ?? file.prepare(sql);
        statements.set(sql, statement);
        return statement.all(...values) as Row[];
      }),
    isWriting: () => file.isOpen && file.isTransaction,
    close() {
      if (!file.isOpen) return;
      // The file stays open until its statements are garbage-collected, and so would the transaction.
      if (file.isTransaction) file.exec("ROLLBACK");
      file.close();
    },
  };
}

/** Transactions that begin in the same tick share one commit, and so one wait for the disk. */
export async function openSqliteDatabase(dataDir: string, busyMs = 5000): Promise<Database> {
  const connection = connect(dataDir, busyMs);
  const { query } = connection;
  let waiting: Write[] = [];
  let lastTurn: Promise<unknown> = Promise.resolve();

  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    // A tick of its own lets writes gather, and keeps readers from seeing what is not yet committed.
    const turn = lastTurn.then(() => new Promise((resolve) => setImmediate(resolve))).then(work);
    lastTurn = turn.catch(() => {});
    return turn;
  }

  async function commitWaiting(): Promise<void> {
    const writes = waiting;
    waiting = [];
    try {
      const reports: (() => void)[] = [];
      await query("BEGIN IMMEDIATE");
      for (const write of writes) reports.push(await attempt(write));
      await query("COMMIT");
      for (const report of reports) report();
    } catch (error) {
      if (connection.isWriting()) await query("ROLLBACK").catch(() => {});
      for (const write of writes) write.reject(error);
    }
  }

  async function attempt(write: Write): Promise<() => void> {
    await query("SAVEPOINT write");
    const report = await write.run().catch(async (error: unknown) => {
      // A full disk can end the whole transaction, and then every write in it has failed.
      if (!connection.isWriting()) throw error;
      await query("ROLLBACK TO write");
      return () => write.reject(error);
    });
    await query("RELEASE write");
    return report;
  }

  async function rewriteFile(): Promise<void> {
    // The copy is as large as the data.
    await query("PRAGMA temp_store = FILE");
    await query("VACUUM").finally(() => query("PRAGMA temp_store = MEMORY"));
  }

  /** Never waits, because a wait inside SQLite would stall the whole process. */
  async function emptyJournal(): Promise<boolean> {
    await query("PRAGMA busy_timeout = 0");
    try {
      const [result] = await query<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)");
      return result?.busy === 0;
    } finally {
      await query(`PRAGMA busy_timeout = ${busyMs}`);
    }
  }

  try {
    for (const setting of [
      "journal_mode = WAL",
      "synchronous = FULL",
      "secure_delete = ON",
      "temp_store = MEMORY",
      // In kB, where this build would take 16,000. The system keeps the file's pages too.
      "cache_size = -4000",
    ]) {
      await query(`PRAGMA ${setting}`);
    }
  } catch (error) {
    connection.close();
    throw error;
  }

  return {
    dialect: "sqlite",
    query,
    transaction: (_keys, work) =>
      new Promise((resolve, reject) => {
        // Or it would run as part of whichever write came first, and fail in that one's language.
        const caller = new AsyncResource("write");
        const run = async (): Promise<() => void> => {
          const result = await caller.runInAsyncScope(() => work(query));
          return () => resolve(result);
        };
        if (waiting.push({ run, reject }) === 1) void inTurn(commitWaiting);
      }),
    async *snapshot(read) {
      const reader = connect(dataDir, busyMs);
      try {
        await reader.query("BEGIN");
        yield* read(reader.query);
      } finally {
        reader.close();
      }
    },
    async scrub({ rewrite } = {}) {
      if (rewrite) await inTurn(rewriteFile);
      for (let waited = 0; !(await inTurn(emptyJournal)); waited += 50) {
        if (waited >= busyMs) {
          throw new Problem(
            "It is deleted, but a copy stays on disk while an export or backup is reading the data: try again after that.",
          );
        }
        await sleep(50);
      }
    },
    close: () =>
      inTurn(async () => {
        // Leaves the data in one file where it can. If not, the journal still holds it.
        await emptyJournal().catch(() => {});
        connection.close();
      }),
  };
}
