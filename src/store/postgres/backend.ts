import { Problem } from "../../base/problem.ts";
import type { Telemetry } from "../../base/telemetry.ts";
import type { Backend } from "../backend.ts";
import { type Database, type Query, storedValue } from "../database.ts";
import { migrate } from "../migrations.ts";
import type { Store } from "../store.ts";
import { keyvOver } from "../values.ts";
import { openPostgresDatabase } from "./database.ts";
import { postgresDispatcher } from "./dispatcher.ts";
import { Session } from "./session.ts";

export async function openPostgres(url: string, log?: Telemetry["log"]): Promise<Backend> {
  if (!/^postgres(ql)?:\/\//.test(url) || !URL.canParse(url.replace("@/", "@socket/"))) {
    throw new Problem(
      "PARTY_DATABASE_URL is not a Postgres address: write postgres://USER:PASSWORD@HOST/DATABASE, with any / or # in the password percent-encoded.",
    );
  }
  const session = new Session(url);
  let losses = 0;
  session.on("lost", () => losses++);
  const database = openPostgresDatabase(url, () => losses);
  const close = (): Promise<void> => database.close().finally(() => session.close());
  try {
    await migrate(database);
    return {
      database,
      keyvOn: (query) => keyvOver(keyvStore(query)),
      dispatcher: postgresDispatcher(database, session, log),
      tryLock: (key) => session.tryLock(key),
      transient: unloggedValues(database),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

/**
 * The four methods that Keyv asks of a store. @keyv/postgres keeps a pool to itself, which cannot join
 * a transaction and ends the process when the server drops an idle connection.
 */
const keyvStore = (query: Query) => ({
  get: (key: string) => storedValue(query, key),
  async set(key: string, value: string): Promise<void> {
    await query(
      "INSERT INTO party_values (key, value) VALUES (?, ?) ON CONFLICT (key, COALESCE(namespace, '')) DO UPDATE SET value = excluded.value",
      key,
      value,
    );
  },
  async delete(key: string): Promise<boolean> {
    return (await query("DELETE FROM party_values WHERE key = ? RETURNING key", key)).length > 0;
  },
  async clear(): Promise<void> {
    await query("DELETE FROM party_values");
  },
});

function unloggedValues(database: Database): Store["transient"] {
  return {
    update: <T>(key: string, change: (value: T | undefined) => T | undefined) =>
      database.transaction([`transient ${key}`], async (query) => {
        const [row] = await query<{ value: string }>(
          "DELETE FROM party_transient WHERE key = ? RETURNING value",
          key,
        );
        const value = change(row && (JSON.parse(row.value) as T));
        if (value !== undefined)
          await query("INSERT INTO party_transient VALUES (?, ?)", key, JSON.stringify(value));
        return value;
      }),
  };
}
