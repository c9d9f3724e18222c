import { type Database, type Query, startingWith } from "./database.ts";
import type { Counters } from "./store.ts";

export function sqlCounters(database: Database): Counters {
  return {
    add: (changes) =>
      database.transaction(
        changes.map(({ key }) => key),
        async (query) => {
          const totals = new Map<string, number>();
          for (const { key, amount, limit = Infinity } of changes) {
            // One NaN in a total would switch its limit off for good.
            if (!Number.isFinite(amount)) throw new RangeError(`Cannot add ${amount} to ${key}`);
            const total = (totals.get(key) ?? (await totalOf(query, key))) + amount;
            if (amount >= 0 && total > limit) return key;
            totals.set(key, total);
          }
          for (const [key, total] of totals) {
            await query(
              "INSERT INTO party_counters VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET total = excluded.total",
              key,
              total,
            );
          }
          return undefined;
        },
      ),

    read: (keys) => Promise.all(keys.map((key) => totalOf(database.query, key))),

    async drop(prefix) {
      await database.transaction([], (query) =>
        query("DELETE FROM party_counters WHERE key >= ? AND key < ?", ...startingWith(prefix)),
      );
    },
  };
}

async function totalOf(query: Query, key: string): Promise<number> {
  const [row] = await query<{ total: number }>("SELECT total FROM party_counters WHERE key = ?", key);
  return row?.total ?? 0;
}
