import { Problem } from "../base/problem.ts";
import { type Database, type Query, startingWith, storedValue } from "./database.ts";
import { linesOf, readRows, type Row } from "./export-file.ts";
import { readItems } from "./lists.ts";
import { FORMAT_VERSION } from "./migrations.ts";
import type { JobQueue, Wake } from "./queue.ts";
import type { Transfer } from "./store.ts";

type Range = [from: string, before: string];

const PAGE = 200;

/** Sorts straight after `key`, since no key holds a NUL. */
const justAfter = (key: string): string => `${key}\u0001`;

/** Each table, with the rows that it holds under one key. */
const TABLES: Record<string, (query: Query, key: string) => AsyncIterable<Row>> = {
  async *party_values(query, key) {
    const stored = await storedValue(query, key);
    if (stored) yield { type: "value", key, value: (JSON.parse(stored) as { value: unknown }).value };
  },
  async *party_items(query, key) {
    for (let after = 0; ; after += PAGE) {
      const items = await readItems(query, key, { after, upTo: after + PAGE });
      for (const item of items) yield { type: "item", key, ...item };
      if (items.length < PAGE) return;
    }
  },
  async *party_counters(query, key) {
    for (const row of await query<{ total: number }>("SELECT total FROM party_counters WHERE key = ?", key)) {
      yield { type: "counter", key, total: row.total };
    }
  },
  async *party_wakes(query, key) {
    const earliest = "SELECT MIN(due) AS at FROM party_wakes WHERE key = ?";
    for (const { at } of await query<{ at: number }>(earliest, key)) yield { type: "wake", key, at };
  },
};

export function sqlTransfer(database: Database, queue: JobQueue): Transfer {
  return {
    export: (path) => database.snapshot((query) => exportLines(rowsUnder(query, path))),

    async import(file) {
      const wakes: Wake[] = [];
      const count = await database.transaction(["import"], async (query) => {
        const wanted: [key: string, at: number][] = [];
        let rows = 0;
        for await (const row of readRows(linesOf(file))) {
          if (row.type === "wake") wanted.push([row.key, row.at]);
          else if ((await insert(query, row)).length === 0) throw alreadyStored(row.key);
          rows++;
        }
        for (const wake of wanted) wakes.push(await queue.record(query, ...wake));
        return rows;
      });
      await Promise.all(wakes.map((wake) => queue.recorded(wake)));
      return count;
    },

    async erase(path) {
      const erased = new Set<string>();
      await database.oweScrub?.();
      for (const table of Object.keys(TABLES)) {
        for await (const keys of keysUnder(database.query, table, path)) {
          // A page at a time, so that a running bot can write in between.
          await database.transaction(keys, async (query) => {
            for (const key of keys) await query(`DELETE FROM ${table} WHERE key = ?`, key);
          });
          for (const key of keys) erased.add(key);
        }
      }
      await database.scrub();
      return erased.size;
    },
  };
}

const alreadyStored = (key: string): Problem =>
  new Problem(
    `${JSON.stringify(key)} is already stored here: import into an empty store, or erase that data first. Nothing was imported.`,
  );

export async function* exportLines(rows: AsyncIterable<Row>): AsyncGenerator<string, void> {
  const line = (fields: object): string => `${JSON.stringify(fields)}\n`;
  let count = 0;
  yield line({ type: "partyline", format: FORMAT_VERSION });
  for await (const row of rows) {
    count++;
    yield line(row);
  }
  yield line({ type: "end", rows: count });
}

async function* rowsUnder(query: Query, path: string | undefined): AsyncGenerator<Row, void> {
  for (const [table, rowsOf] of Object.entries(TABLES)) {
    for await (const keys of keysUnder(query, table, path)) {
      for (const key of keys) yield* rowsOf(query, key);
    }
  }
}

/** Gives no row if the place is taken. */
function insert(query: Query, row: Exclude<Row, { type: "wake" }>): Promise<unknown[]> {
  const into = (target: string, ...values: (string | number | null)[]): Promise<unknown[]> =>
    query(`INSERT INTO ${target} ON CONFLICT DO NOTHING RETURNING key`, row.key, ...values);
  switch (row.type) {
    case "value":
      return into("party_values (key, value) VALUES (?, ?)", JSON.stringify({ value: row.value }));
    case "item":
      return into("party_items VALUES (?, ?, ?, ?)", row.seq, row.id ?? null, JSON.stringify(row.value));
    case "counter":
      return into("party_counters VALUES (?, ?)", row.total);
  }
}

/** In pages. */
async function* keysUnder(
  query: Query,
  table: string,
  path: string | undefined,
): AsyncGenerator<string[], void> {
  const keysIn = async ([from, before]: Range, limit: number): Promise<string[]> => {
    const sql = `SELECT DISTINCT key FROM ${table} WHERE key >= ? AND key < ? ORDER BY key LIMIT ?`;
    return (await query<{ key: string }>(sql, from, before, limit)).map(({ key }) => key);
  };
  async function* allIn([from, before]: Range): AsyncGenerator<string[], void> {
    for (;;) {
      const keys = await keysIn([from, before], PAGE);
      if (keys.length > 0) yield keys;
      const last = keys[PAGE - 1];
      if (last === undefined) return;
      from = justAfter(last);
    }
  }

  const [start, end] = startingWith("");
  if (path === undefined) return yield* allIn([start, end]);
  // Hops from kind to kind, so that one channel costs the same however many others there are.
  let [key] = await keysIn([start, end], 1);
  while (key !== undefined) {
    const kind = key.slice(0, key.indexOf(":") + 1);
    if (kind) {
      yield* allIn([kind + path, justAfter(kind + path)]);
      yield* allIn(startingWith(`${kind}${path}/`));
    }
    [key] = await keysIn([kind ? startingWith(kind)[1] : justAfter(key), end], 1);
  }
}
