import pg from "pg";
import { messageOf } from "../../base/problem.ts";
import type { Database, Query } from "../database.ts";
import { StoreFailure } from "../store.ts";

const EXPLANATIONS: [code: RegExp, explanation: string][] = [
  [
    /^(ECONN|ENOTFOUND|EAI_|ETIMEDOUT|EHOST|ENET|ENOENT|EPIPE|08|57P0)/,
    "cannot be reached: check that it is running at that address",
  ],
  [/^28/, "refused the login: check the user and password"],
  [/^3D000/, "has no database of that name: create it"],
  [/^42501/, "refused a change: make that user the owner of the database"],
  [/^25006/, "is read-only: point it at the primary server, or turn default_transaction_read_only off"],
  [/^53100/, "is on a full disk: free some space. Nothing already saved is lost"],
  [/^53300/, "has no connection to spare: raise its max_connections"],
];

/** Turns the failures that an operator can mend into a `Problem`, which never holds the address. */
export function explain(error: unknown): never {
  // The client gives these no code.
  const isCutOff = /timeout|Connection terminated|not queryable/.test(messageOf(error));
  const code = isCutOff ? "ECONNRESET" : String((error as { code?: string }).code);
  const [, explanation] = EXPLANATIONS.find(([pattern]) => pattern.test(code)) ?? [];
  throw explanation
    ? new StoreFailure(`Postgres (PARTY_DATABASE_URL) ${explanation}.`, { cause: error })
    : error;
}

export const connectionTo = (url: string): pg.ClientConfig => ({
  connectionString: url,
  application_name: "partyline",
  connectionTimeoutMillis: 10_000,
  keepAlive: true,
});

export function queryOn(client: pg.Pool | pg.ClientBase): Query {
  return async <Row>(sql: string, ...values: unknown[]) => {
    let count = 0;
    // Keyv and pg-boss number their own values.
    const text = sql.includes("$1") ? sql : sql.replaceAll("?", () => `$${++count}`);
    return (await client.query(text, values).catch(explain)).rows as Row[];
  };
}

/**
 * A transaction may wait for a plain query, as Keyv's are, but never the reverse. So each has a pool
 * of its own, and neither can run dry for good.
 */
export function openPostgresDatabase(url: string, locksLost: () => number): Database {
  const queries = poolOf(url);
  const transactions = poolOf(url);

  return {
    dialect: "postgres",
    query: queryOn(queries),
    async transaction(keys, work) {
      const lostBefore = locksLost();
      const client = await transactions.connect().catch(explain);
      const query = queryOn(client);
      try {
        await query("BEGIN");
        // Taken in one order everywhere, so that two transactions cannot wait for each other.
        for (const key of keys.toSorted())
          await query("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", key);
        // It may have been asked for under a lock that another process holds by now.
        if (locksLost() !== lostBefore)
          throw new StoreFailure("The connection to Postgres was cut: try again.");
        const result = await work(query);
        await query("COMMIT");
        client.release();
        return result;
      } catch (error) {
        await rollBack(client);
        throw error;
      }
    },
    async *snapshot(read) {
      const client = await transactions.connect().catch(explain);
      try {
        await queryOn(client)("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
        yield* read(queryOn(client));
      } finally {
        await rollBack(client);
      }
    },
    async scrub() {
      await queryOn(queries)("VACUUM (SKIP_LOCKED) party_values, party_items");
    },
    async close() {
      await transactions.end();
      await queries.end();
    },
  };
}

function poolOf(url: string): pg.Pool {
  const pool = new pg.Pool({ ...connectionTo(url), max: 5 });
  // A dropped connection fails its query and is replaced; unheard, its event would end the process.
  const ignore = (): void => {};
  return pool.on("error", ignore).on("connect", (client) => client.on("error", ignore));
}

const rollBack = (client: pg.PoolClient): Promise<void> =>
  client.query("ROLLBACK").then(
    () => client.release(),
    () => client.release(true),
  );
