import { type Database, type Query, startingWith } from "./database.ts";
import type { JobQueue } from "./queue.ts";
import type { Item, Lists, NewItem } from "./store.ts";

const LARGEST_SEQ = 2 ** 31 - 1;
const LARGE_BYTES = 50_000;

/** An item's JSON with one field set to null, if it has that field. Postgres cannot read a NUL or half an emoji. */
const WITH_NULL = {
  sqlite: "json_replace(value, '$.' || ?, NULL)",
  postgres: String.raw`(SELECT json_object_agg(f.key, CASE WHEN f.key = ? THEN NULL ELSE f.value END)
    FROM json_each(regexp_replace(value, '\\u(0000|d[89a-f]..)', '\\ufffd', 'g')::json) f)::text`,
};

export function sqlLists(database: Database, queue: JobQueue): Lists {
  const change = <T>(list: string, work: (query: Query) => Promise<T>): Promise<T> =>
    database.transaction([list], work);

  return {
    async append(list, items, { wake = false, mayStart = true } = {}) {
      const [first, woken] = await change(list, async (query) => {
        const seq = await insertItems(query, list, items, mayStart ? 1 : 2);
        return [seq, wake && seq !== undefined && (await queue.record(query, list, Date.now()))] as const;
      });
      if (woken) await queue.recorded(woken);
      return first;
    },

    read: (list, range) => readItems(database.query, list, range),

    async readWithin<T>(list: string, { after, field, mostBytes }: Parameters<Lists["readWithin"]>[1]) {
      const isLarge = `octet_length(value) > ${LARGE_BYTES}`;
      const newestPast = `SELECT MAX(seq) FROM (SELECT seq, SUM(octet_length(value)) OVER (ORDER BY seq DESC) AS total
        FROM party_items WHERE key = ? AND seq > ? AND ${isLarge}) sizes WHERE total > ?`;
      const rows = await database.query<Row>(
        `SELECT seq, id, CASE WHEN ${isLarge} AND seq <= (${newestPast}) THEN ${WITH_NULL[database.dialect]} ELSE value END AS value
          FROM party_items WHERE key = ? AND seq > ? ORDER BY seq`,
        list,
        after,
        mostBytes,
        field,
        list,
        after,
      );
      return rows.map(toItem<T>);
    },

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
  const rows = await query<Row>(
    "SELECT seq, id, value FROM party_items WHERE key = ? AND seq > ? AND seq <= ? ORDER BY seq DESC LIMIT ?",
    list,
    ...[after, upTo, last].map((bound) => Math.max(0, Math.min(bound, LARGEST_SEQ))),
  );
  return rows.reverse().map(toItem<T>);
}

interface Row {
  seq: number;
  id: string | null;
  value: string;
}

const toItem = <T>({ seq, id, value }: Row): Item<T> => ({
  seq,
  ...(id !== null && { id }),
  value: JSON.parse(value) as T,
});

const toJson = (value: unknown): string => JSON.stringify(value ?? null);

const NEXT_SEQ = "SELECT COALESCE(MAX(seq), 0) + 1 AS seq FROM party_items WHERE key = ?";
const INSERT_ITEM = `INSERT INTO party_items SELECT ?, seq, ?, ? FROM (${NEXT_SEQ}) upcoming WHERE seq >= ?
  ON CONFLICT (key, id) WHERE id IS NOT NULL DO NOTHING RETURNING seq`;

/** Gives the first item's number, or adds none if an id is taken or the number is too low. The usual single item takes one statement. */
async function insertItems(
  query: Query,
  list: string,
  items: NewItem<unknown>[],
  leastSeq: number,
): Promise<number | undefined> {
  if (items.length === 0) return (await query<{ seq: number }>(NEXT_SEQ, list))[0]?.seq;
  const ids = items.flatMap(({ id }) => id ?? []);
  if (new Set(ids).size < ids.length) return undefined;
  // The first item's id is checked by inserting it.
  for (const id of items.slice(1).flatMap(({ id }) => id ?? [])) {
    const taken = await query("SELECT 1 FROM party_items WHERE key = ? AND id = ?", list, id);
    if (taken.length > 0) return undefined;
  }
  let first: number | undefined;
  for (const { id = null, value } of items) {
    const [row] = await query<{ seq: number }>(INSERT_ITEM, list, id, toJson(value), list, leastSeq);
    if (!row) return undefined;
    first ??= row.seq;
  }
  return first;
}
