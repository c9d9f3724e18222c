import { KeyvSqlite } from "@keyv/sqlite";
import type { Backend } from "../backend.ts";
import type { Database } from "../database.ts";
import { migrate } from "../migrations.ts";
import type { Store } from "../store.ts";
import { openSqliteDatabase } from "./database.ts";
import { fileLocks } from "./folder.ts";
import { timerDispatcher } from "./timer.ts";

export async function openSqlite(dataDir: string): Promise<Backend> {
  const database = await openSqliteDatabase(dataDir);
  try {
    await migrate(database);
    return {
      database,
      keyvAdapter: await keyvOn(database),
      dispatcher: timerDispatcher(database),
      tryLock: fileLocks(dataDir),
      transient: valuesInMemory(),
      close: () => database.close(),
    };
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** Keyv shares our connection, so its writes are part of the transaction that they are made in. */
async function keyvOn(database: Database): Promise<KeyvSqlite> {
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
