import { KeyvPostgres } from "@keyv/postgres";
import { Problem } from "../../base/problem.ts";
import type { Telemetry } from "../../base/telemetry.ts";
import type { Backend } from "../backend.ts";
import type { Database } from "../database.ts";
import { migrate } from "../migrations.ts";
import type { Store } from "../store.ts";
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
      keyvAdapter: await keyvOn(database, url),
      dispatcher: await postgresDispatcher(url, database, session, log),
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
 * The adapter's own pool would end the process when the server drops a connection, and its set-up locks
 * a table that we have already made. So that pool is closed before its first query, and ours stands in.
 */
async function keyvOn(database: Database, uri: string): Promise<KeyvPostgres> {
  const [current] = await database.query<{ name: string }>("SELECT current_schema() AS name");
  const adapter = new KeyvPostgres({ uri, schema: current?.name, table: "party_values" });
  await adapter.disconnect();
  return Object.assign<KeyvPostgres, object>(adapter, {
    query: (sql: string, values: string[] = []) => database.query(sql, ...values),
  });
}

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
