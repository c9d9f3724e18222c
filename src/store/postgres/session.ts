import { EventEmitter } from "node:events";
import pg from "pg";
import type { Query } from "../database.ts";
import type { Release } from "../locks.ts";
import { connectionTo, explain, queryOn } from "./database.ts";

export const WAKE_CHANNEL = "party_wake";

/** Has the server drop our locks about 25 seconds after this machine goes silent. */
const NOTICE_A_DEAD_PEER =
  "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3; SET tcp_user_timeout = 25000";

/**
 * The one connection that holds all of this process's locks and hears its notifications, so a long job
 * uses up no pool. Postgres frees the locks when the connection ends, and the next use makes a new one.
 */
export class Session extends EventEmitter<{ notification: [payload: string]; lost: [] }> {
  readonly #url: string;
  #client: pg.Client | undefined;
  #lastTurn: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(url: string) {
    super();
    this.#url = url;
  }

  tryLock(key: string): Promise<Release | undefined> {
    return this.#inTurn(async (query) => {
      const [row] = await query<{ taken: boolean }>(
        "SELECT pg_try_advisory_lock(hashtextextended(?, 0)) AS taken",
        key,
      );
      const holder = this.#client;
      if (!row?.taken) return undefined;
      return async () => {
        if (this.#client !== holder) return;
        // If this fails the connection is dropped, which frees the lock too.
        await this.#inTurn((next) => next("SELECT pg_advisory_unlock(hashtextextended(?, 0))", key)).catch(
          () => {},
        );
      };
    });
  }

  /** Connects if need be, and finds out about a connection that died in silence. */
  async check(): Promise<void> {
    await this.#inTurn((query) => query("SELECT 1"));
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#lastTurn;
    const client = this.#client;
    this.#client = undefined;
    await client?.end();
  }

  #inTurn<T>(work: (query: Query) => Promise<T>): Promise<T> {
    const turn = this.#lastTurn.then(async () => {
      if (this.#closed) throw new Error("The store is closed");
      const client = this.#client ?? (await this.#connect());
      return work(queryOn(client)).catch((error: unknown) => {
        this.#drop(client);
        throw error;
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
