import { Keyv, type KeyvStorageAdapter } from "keyv";
import { type Database, startingWith } from "./database.ts";
import type { Values } from "./store.ts";

/** Keyv has no compare-and-set, so every write takes its key's turn in the database. */
export function keyvValues(adapter: KeyvStorageAdapter, database: Database): Values {
  // With an error listener, Keyv would report a failed read as a missing key.
  const keyv = new Keyv({ store: adapter, serialization: JSON });
  const inTurn = <T>(key: string, work: () => Promise<T>): Promise<T> => database.transaction([key], work);
  const write = async (key: string, value: unknown): Promise<void> => {
    await (value === undefined ? keyv.delete(key) : keyv.set(key, value));
  };

  return {
    get: (key) => keyv.get(key),
    set: (key, value) => inTurn(key, () => write(key, value)),
    delete: (key) => inTurn(key, () => write(key, undefined)),
    update: (key, change) =>
      inTurn(key, async () => {
        const value = change(await keyv.get(key));
        await write(key, value);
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
