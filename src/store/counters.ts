import { inBatches } from "./batches.ts";
import { type Database, type Query, startingWith } from "./database.ts";
import type { Counters } from "./store.ts";

type Changes = Parameters<Counters["add"]>[0];
type Totals = Map<string, number>;

/** Each number of keys makes another statement to keep prepared. */
const KEYS_A_STATEMENT = 32;

export function sqlCounters(database: Database): Counters {
  // Every model call adds to the month's total, so one transaction for each would have all rooms wait in line.
  const add = inBatches((batch: Changes[]) => {
    const keys = [...new Set(batch.flat().map(({ key }) => key))];
    return database.transaction(keys, async (query) => {
      const stored = await readTotals(query, keys);
      const changed: Totals = new Map();
      const refusals = batch.map((changes) => addWithinLimits(changes, stored, changed));
      await writeTotals(query, changed);
      return refusals;
    });
  });

  return {
    async add(changes) {
      // One NaN in a total would switch its limit off for good.
      const wrong = changes.find(({ amount }) => !Number.isFinite(amount));
      if (wrong) throw new RangeError(`Cannot add ${wrong.amount} to ${wrong.key}`);
      return add(changes);
    },

    async read(keys) {
      const totals = await readTotals(database.query, keys);
      return keys.map((key) => totals.get(key) ?? 0);
    },

    async drop(prefix) {
      await database.transaction([], (query) =>
        query("DELETE FROM party_counters WHERE key >= ? AND key < ?", ...startingWith(prefix)),
      );
    },
  };
}

/** Puts every new total in `changed`, or none and gives the key that would pass its limit. */
function addWithinLimits(changes: Changes, stored: Totals, changed: Totals): string | undefined {
  const totals: Totals = new Map();
  for (const { key, amount, limit = Infinity } of changes) {
    const total = (totals.get(key) ?? changed.get(key) ?? stored.get(key) ?? 0) + amount;
    if (amount >= 0 && total > limit) return key;
    totals.set(key, total);
  }
  for (const [key, total] of totals) changed.set(key, total);
  return undefined;
}

async function readTotals(query: Query, keys: string[]): Promise<Totals> {
  const totals: Totals = new Map();
  for (const some of inGroups(keys)) {
    const sql = `SELECT key, total FROM party_counters WHERE key IN (${some.map(() => "?").join()})`;
    for (const { key, total } of await query<{ key: string; total: number }>(sql, ...some))
      totals.set(key, total);
  }
  return totals;
}

async function writeTotals(query: Query, totals: Totals): Promise<void> {
  for (const some of inGroups([...totals])) {
    await query(
      `INSERT INTO party_counters VALUES ${some.map(() => "(?, ?)").join()} ON CONFLICT (key) DO UPDATE SET total = excluded.total`,
      ...some.flat(),
    );
  }
}

function* inGroups<T>(all: T[]): Generator<T[]> {
  for (let at = 0; at < all.length; at += KEYS_A_STATEMENT) yield all.slice(at, at + KEYS_A_STATEMENT);
}
