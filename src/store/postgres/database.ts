import { createHash } from "node:crypto";
import pg from "pg";
import { messageOf } from "../../base/problem.ts";
import type { Database, Query } from "../database.ts";
import { storeClosed, StoreFailure } from "../store.ts";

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
  if (/after calling end on the pool/.test(messageOf(error))) throw storeClosed();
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

/** What a statement is prepared as, so that each connection parses it only once. */
const prepared = new Map<string, { name: string; text: string }>();

function prepare(sql: string): { name: string; text: string } {
  let count = 0;
  const statement = { name: `party_${prepared.size}`, text: sql.replaceAll("?", () => `$${++count}`) };
  prepared.set(sql, statement);
  return statement;
}

function queryOn(client: pg.Pool | pg.ClientBase): Query {
  return async <Row>(sql: string, ...values: unknown[]) => {
    const statement = values.length === 0 ? { text: sql } : (prepared.get(sql) ?? prepare(sql));
    return (await client.query({ ...statement, values }).catch(explain)).rows as Row[];
  };
}

/** Postgres names an advisory lock by a number. */
export const lockNumber = (key: string): bigint => createHash("sha256").update(key).digest().readBigInt64BE();

/** In one round trip, and in one order everywhere, so that two transactions cannot wait for each other. */
function beginWithLocks(keys: string[]): string {
  const numbers = keys.toSorted().map(lockNumber).join();
  return `BEGIN; SELECT pg_advisory_xact_lock(number) FROM unnest('{${numbers}}'::bigint[]) number`;
}

/** Reads have a pool of their own, so that they never wait behind transactions that wait for a lock. */
export function openPostgresDatabase(url: string, locksLost: () => number): Database {
  const queries = poolOf(url, 4);
  // Commits that wait at the same moment share one write to the disk.
  const transactions = poolOf(url, 8);

  return {
    dialect: "postgres",
    query: queryOn(queries),
    async transaction(keys, work) {
      const lostBefore = locksLost();
      const client = await transactions.connect().catch(explain);
      const query = queryOn(client);
      try {
        sendTogether(client);
        // The first statement needs no round trip of its own: the server runs it once the locks are held.
        const [begun, done] = await Promise.allSettled([query(beginWithLocks(keys)), work(query)]);
        if (begun.status === "rejected") throw begun.reason;
        if (done.status === "rejected") throw done.reason;
        // It may have been asked for under a lock that another process holds by now.
        if (locksLost() !== lostBefore)
          throw new StoreFailure("The connection to Postgres was cut: try again.");
        await query("COMMIT");
        client.release();
        return done.value;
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

function poolOf(url: string, max: number): pg.Pool {
  const pool = new pg.Pool({ ...connectionTo(url), max, pipeline: true });
  // A dropped connection fails its query and is replaced; unheard, its event would end the process.
  const ignore = (): void => {};
  return pool.on("error", ignore).on("connect", (client) => client.on("error", ignore));
}

/** The statements of this tick go in one packet, since each packet costs more than a small statement does. */
function sendTogether(client: pg.PoolClient): void {
  const { stream } = client.connection;
  stream.cork();
  process.nextTick(() => stream.uncork());
}

const rollBack = (client: pg.PoolClient): Promise<void> =>
  client.query("ROLLBACK").then(
    () => client.release(),
    () => client.release(true),
  );
