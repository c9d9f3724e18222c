import { setTimeout as sleep } from "node:timers/promises";
import type { Database, Query } from "../database.ts";

// `secure_delete` zeroes a deleted row and a freed page. But when SQLite evens out neighbouring pages, it may pack one
// afresh (`rebuildPage` in btree.c) and leave old bytes in its unused middle: copies of rows that live on elsewhere,
// which deleting those rows never reaches. So after an erasure, every page that held rows is retired.
//
// A pass appends a filler row to the table, moves each row from before the filler to the table's end, and deletes the
// filler. An old page is then either freed or has held the filler, which takes up a whole page. Unlike VACUUM, this
// comes in short transactions, needs no free space, and goes on after a restart.

/** Those that hold words, with the columns that a filler needs. Indexes and the other tables hold ids and numbers. */
const TABLES = {
  party_values: "(key, value) VALUES (?, ?)",
  party_items: "(key, seq, value) VALUES (?, 0, ?)",
};

/** Outside every range of keys that is read (`startingWith`). */
const FILLER_KEY = "\u{10ffff}";
/** A row spills into another page unless it leaves 35 bytes of its own, and a filler's header and key take 10. */
const FILLER_OVERHEAD = 45;

const STEP_ROWS = 100;
const STEP_BYTES = 128 * 1024;
/** A step is followed by a rest of this many times its length. */
const REST = 4;

/** Up to this size a pass takes a few milliseconds, and is made at once. */
const SMALL_BYTES = 512 * 1024;
/** Erasures share a pass for a minute per 10 MB, so a larger store spends no more of its time on passes. */
const WAIT_MS_PER_BYTE = 60_000 / 10e6;
/** A pass that is owed beforehand leaves the erasure at least this long to finish. */
const ERASURE_MS = 60_000;

const sizeOf = async (query: Query): Promise<{ bytes: number; pageSize: number }> => {
  const [size] = await query<{ bytes: number; pageSize: number }>(
    `SELECT (page_count - freelist_count) * page_size AS bytes, page_size AS pageSize
      FROM pragma_page_count, pragma_freelist_count, pragma_page_size`,
  );
  return size ?? { bytes: 0, pageSize: 0 };
};

/** Removes the copies of erased rows that SQLite leaves in the unused part of its pages. */
export class StaleCopies {
  readonly #database: Database;
  #running: Promise<void> | undefined;

  private constructor(database: Database) {
    this.#database = database;
  }

  static async open(database: Database): Promise<StaleCopies> {
    // At most two rows: the pass that is under way, and the next.
    await database.transaction([], (query) =>
      query("CREATE TABLE IF NOT EXISTS party_passes (begun INTEGER PRIMARY KEY, due REAL NOT NULL)"),
    );
    return new StaleCopies(database);
  }

  /** Stores that a pass is owed, in case the process dies before `afterErasure`. */
  beforeErasure(): Promise<void> {
    return this.#database.transaction([], async (query) =>
      owePass(query, Math.max(ERASURE_MS, (await sizeOf(query)).bytes * WAIT_MS_PER_BYTE)),
    );
  }

  /** Call it once rows are erased. It makes a pass, or stores that one is owed. */
  afterErasure(): Promise<void> {
    return this.#database.transaction([], async (query) => {
      const { bytes } = await sizeOf(query);
      if (bytes <= SMALL_BYTES) {
        await begin(query);
        while (await step(query));
      } else {
        await owePass(query, bytes * WAIT_MS_PER_BYTE);
      }
    });
  }

  /** Makes the passes that are due or unfinished, whichever process asked for them. */
  catchUp(): Promise<void> {
    return (this.#running ??= this.#makePasses().finally(() => (this.#running = undefined)));
  }

  async #makePasses(): Promise<void> {
    const database = this.#database;
    while ((await database.query("SELECT 1 FROM party_passes WHERE begun OR due <= ?", Date.now())).length) {
      const [pass] = await database.transaction([], async (query) => {
        if ((await query("UPDATE OR IGNORE party_passes SET begun = 1 WHERE NOT begun RETURNING 1")).length)
          await begin(query);
        return query<{ due: number }>("SELECT due FROM party_passes WHERE begun");
      });
      for (let began = performance.now(); await database.transaction([], step); began = performance.now())
        await sleep(REST * (performance.now() - began), undefined, { ref: false });
      // The journal holds the pages as they were.
      await database.scrub();
      await database.transaction([], (query) =>
        query("DELETE FROM party_passes WHERE begun AND due = ?", pass?.due ?? null),
      );
    }
  }
}

async function owePass(query: Query, waitMs: number): Promise<void> {
  await query(
    "INSERT INTO party_passes VALUES (0, ?) ON CONFLICT DO UPDATE SET due = excluded.due WHERE excluded.due < due",
    Date.now() + waitMs,
  );
}

async function begin(query: Query): Promise<void> {
  const { pageSize } = await sizeOf(query);
  const filler = '""'.padEnd(pageSize - FILLER_OVERHEAD);
  for (const [table, columns] of Object.entries(TABLES)) {
    await query(`DELETE FROM ${table} WHERE key = ?`, FILLER_KEY);
    await query(`INSERT INTO ${table} ${columns}`, FILLER_KEY, filler);
  }
}

/** Moves a few rows. Resolves to whether there may be more. */
async function step(query: Query): Promise<boolean> {
  for (const table of Object.keys(TABLES)) {
    const rows = await query<{ row: number; bytes: number }>(
      `SELECT rowid AS row, octet_length(value) AS bytes FROM ${table}
        WHERE rowid < (SELECT rowid FROM ${table} WHERE key = ?) ORDER BY rowid LIMIT ${STEP_ROWS}`,
      FILLER_KEY,
    );
    let moved = 0;
    for (const { row, bytes } of rows) {
      await query(`UPDATE ${table} SET rowid = (SELECT MAX(rowid) + 1 FROM ${table}) WHERE rowid = ?`, row);
      if ((moved += bytes) >= STEP_BYTES) break;
    }
    if (rows.length > 0) return true;
    await query(`DELETE FROM ${table} WHERE key = ?`, FILLER_KEY);
  }
  return false;
}
