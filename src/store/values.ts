import { Keyv } from "keyv";
import type { Backend } from "./backend.ts";
import { type Database, startingWith } from "./database.ts";
import type { Values } from "./store.ts";

/** It gets no error listener, with which it would report a failed read as a missing key. */
export const keyvOver = (store: object): Keyv => new Keyv({ store, serialization: JSON });

/** Keyv has no compare-and-set, so every write takes its key's turn in the database. */
export function keyvValues(keyvOn: Backend["keyvOn"], database: Database): Values {
  const reader = keyvOn(database.query);
  const inTurn = <T>(key: string, work: (keyv: Keyv) => Promise<T>): Promise<T> =>
    database.transaction([key], (query) => work(keyvOn(query)));
  const write = async (keyv: Keyv, key: string, value: unknown): Promise<void> => {
    await (value === undefined ? keyv.delete(key) : keyv.set(key, value));
  };

  return {
    get: (key) => reader.get(key),
    set: (key, value) => inTurn(key, (keyv) => write(keyv, key, value)),
    delete: (key) => inTurn(key, (keyv) => write(keyv, key, undefined)),
    update: (key, change) =>
      inTurn(key, async (keyv) => {
        const value = change(await keyv.get(key));
        await write(keyv, key, value);
        return value;
      }),
    async keys(prefix) {
      const rows = await database.query<{ key: string }>(
        "SELECT key FROM party_values WHERE key >= ? AND key < ? ORDER BY key",
        ...startingWith(prefix),
      );
      return rows.map(({ key }) => key);
    },
  };
}
