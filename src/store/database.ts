export type Query = <Row>(sql: string, ...values: (string | number | null)[]) => Promise<Row[]>;

/** All that the shared SQL needs of SQLite or Postgres. Values are marked with `?`. */
export interface Database {
  dialect: "sqlite" | "postgres";
  /** For reading only. */
  query: Query;
  /** Commits all of `work` or none, while no other transaction that names one of `keys` runs. */
  transaction<T>(keys: string[], work: (query: Query) => Promise<T>): Promise<T>;
  /** Reads the data as it stood at one moment, however long `read` takes, and holds up no writer. */
  snapshot<T>(read: (query: Query) => AsyncIterable<T>): AsyncIterable<T>;
  scrub(options?: { rewrite?: boolean }): Promise<void>;
  /** Postgres has none, since it vacuums by itself. */
  oweScrub?(): Promise<void>;
  close(): Promise<void>;
}

/** A value as Keyv stores it: the JSON of `{ value }`. */
export const storedValue = async (query: Query, key: string): Promise<string | undefined> =>
  (await query<{ value: string }>("SELECT value FROM party_values WHERE key = ?", key))[0]?.value;

/** Bounds for `key >= ? AND key < ?`. Unlike LIKE, a range uses the index and needs no escaping. */
export const startingWith = (prefix: string): [string, string] => [prefix, `${prefix}\u{10ffff}`];
