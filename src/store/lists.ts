import { type Database, type Query, startingWith } from "./database.ts";
import type { JobQueue } from "./queue.ts";
import type { Item, Lists, NewItem } from "./store.ts";

const LARGEST_SEQ = 2 ** 31 - 1;

export function sqlLists(database: Database, queue: JobQueue): Lists {
  const change = <T>(list: string, work: (query: Query) => Promise<T>): Promise<T> =>
    database.transaction([list], work);

  return {
    async append(list, items, { wake = false } = {}) {
      const now = Date.now();
      const first = await change(list, async (query) => {
        if (await repeatsAnId(query, list, items)) return undefined;
        const [row] = await query<{ last: number | null }>(
          "SELECT MAX(seq) AS last FROM party_items WHERE key = ?",
          list,
        );
        const next = (row?.last ?? 0) + 1;
        for (const [index, { id = null, value }] of items.entries()) {
          await query("INSERT INTO party_items VALUES (?, ?, ?, ?)", list, next + index, id, toJson(value));
        }
        if (wake) await queue.record(query, list, now);
        return next;
      });
      if (wake && first !== undefined) queue.recorded(list, now);
      return first;
    },

    read: (list, range) => readItems(database.query, list, range),

    async replace(list, seq, value) {
      await change(list, (query) =>
        query("UPDATE party_items SET value = ? WHERE key = ? AND seq = ?", toJson(value), list, seq),
      );
    },

    async drop(list) {
      await change(list, (query) => query("DELETE FROM party_items WHERE key = ?", list));
    },

    async names(prefix) {
      const rows = await database.query<{ key: string }>(
        "SELECT key FROM party_items WHERE seq = 1 AND key >= ? AND key < ? ORDER BY key",
        ...startingWith(prefix),
      );
      return rows.map(({ key }) => key);
    },
  };
}

export async function readItems<T>(
  query: Query,
  list: string,
  { after = 0, upTo = LARGEST_SEQ, last = LARGEST_SEQ }: Parameters<Lists["read"]>[1] = {},
): Promise<Item<T>[]> {
  const rows = await query<{ seq: number; id: string | null; value: string }>(
    "SELECT seq, id, value FROM party_items WHERE key = ? AND seq > ? AND seq <= ? ORDER BY seq DESC LIMIT ?",
    list,
    ...[after, upTo, last].map((bound) => Math.max(0, Math.min(bound, LARGEST_SEQ))),
  );
  return rows
    .reverse()
    .map(({ seq, id, value }) => ({ seq, ...(id !== null && { id }), value: JSON.parse(value) as T }));
}

const toJson = (value: unknown): string => JSON.stringify(value ?? null);

async function repeatsAnId(query: Query, list: string, items: NewItem<unknown>[]): Promise<boolean> {
  const ids = items.flatMap(({ id }) => id ?? []);
  for (const id of ids) {
    const taken = await query("SELECT 1 FROM party_items WHERE key = ? AND id = ?", list, id);
    if (taken.length > 0) return true;
  }
  return new Set(ids).size < ids.length;
}
