import { EventEmitter } from "node:events";
import pg from "pg";
import { inBatches } from "../batches.ts";
import type { Release } from "../locks.ts";
import { storeClosed } from "../store.ts";
import { connectionTo, explain, lockNumber } from "./database.ts";

export const WAKE_CHANNEL = "party_wake";

/** Has the server drop our locks about 25 seconds after this machine goes silent. */
const NOTICE_A_DEAD_PEER =
  "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3; SET tcp_user_timeout = 25000";

interface LockRequest {
  action: "take" | "release" | "test";
  key: string;
  /** The request is dropped unless this is still the connection. */
  on?: pg.Client;
}

const LOCK_REQUESTS = {
  name: "party_locks",
  text: `SELECT CASE action
      WHEN 'take' THEN pg_try_advisory_lock(number)
      WHEN 'release' THEN pg_advisory_unlock(number)
      WHEN 'test' THEN pg_try_advisory_xact_lock(number)
    END AS granted FROM unnest($1::text[], $2::bigint[]) requests (action, number)`,
};

/**
 * The one connection that holds all of this process's locks and hears its notifications, so a long job
 * uses up no pool. Postgres frees the locks when the connection ends, and the next use makes a new one.
 */
export class Session extends EventEmitter<{ notification: [payload: string]; lost: [] }> {
  readonly #url: string;
  #client: pg.Client | undefined;
  #lastTurn: Promise<unknown> = Promise.resolve();
  #closed = false;

  /** All rooms share this connection, so they share its round trips. Gives the connection that granted the request. */
  readonly #ask = inBatches((requests: LockRequest[]) =>
    this.#inTurn(async (client) => {
      const actions = requests.map(({ action, on = client }) => (on === client ? action : null));
      const values = [actions, requests.map(({ key }) => lockNumber(key))];
      const { rows } = await client.query<{ granted: boolean | null }>({ ...LOCK_REQUESTS, values });
      return rows.map(({ granted }) => (granted ? client : undefined));
    }),
  );

  constructor(url: string) {
    super();
    this.#url = url;
  }

  async tryLock(key: string): Promise<Release | undefined> {
    const holder = await this.#ask({ action: "take", key });
    if (!holder) return undefined;
    return async () => {
      // If this fails the connection is dropped, which frees the lock too.
      if (this.#client === holder) await this.#ask({ action: "release", key, on: holder }).catch(() => {});
    };
  }

  /** Whether no transaction that names `key` is under way. */
  async isFree(key: string): Promise<boolean> {
    return (await this.#ask({ action: "test", key })) !== undefined;
  }

  /** Connects if need be, and finds out about a connection that died in silence. */
  async check(): Promise<void> {
    await this.#inTurn((client) => client.query("SELECT 1"));
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#lastTurn;
    const client = this.#client;
    this.#client = undefined;
    await client?.end();
  }

  #inTurn<T>(work: (client: pg.Client) => Promise<T>): Promise<T> {
    const turn = this.#lastTurn.then(async () => {
      if (this.#closed) throw storeClosed();
      const client = this.#client ?? (await this.#connect());
      return work(client).catch((error: unknown) => {
        this.#drop(client);
        explain(error);
      });
    });
    this.#lastTurn = turn.catch(() => {});
    return turn;
  }

  async #connect(): Promise<pg.Client> {
    const client = new pg.Client({ ...connectionTo(this.#url), query_timeout: 10_000 });
    client.on("error", () => this.#drop(client));
    client.on("notification", ({ payload = "" }) => this.emit("notification", payload));
    try {
      await client.connect();
      await client.query(`${NOTICE_A_DEAD_PEER}; LISTEN ${WAKE_CHANNEL}`);
    } catch (error) {
      this.#drop(client);
      explain(error);
    }
    return (this.#client = client);
  }

  #drop(client: pg.Client): void {
    client.end().catch(() => {});
    if (this.#client !== client) return;
    this.#client = undefined;
    this.emit("lost");
  }
}
