import { type Query, startingWith, storedValue } from "./database.ts";
import { RENAMED_KINDS } from "./format-2/core.ts";
import { toFormat2 } from "./format-2/index.ts";
import type { Change } from "./format-2/json.ts";

/** Takes what is stored to the next format. */
interface Upgrade {
  /** For a key as it was: what rewrites its value, or each item of its list in order. Nothing if it stays as it is. */
  changeFor: (key: string) => Change | undefined;
  /** The new names of kinds of value, list or counter. A kind that the queue wakes cannot be renamed. */
  renamedKinds: Record<string, string>;
}

/** The first makes format 2. A database and an export file go through the same ones. */
export const UPGRADES: Upgrade[] = [{ changeFor: toFormat2, renamedKinds: RENAMED_KINDS }];

const PAGE = 50;

export async function upgradeRows(query: Query, { changeFor, renamedKinds }: Upgrade): Promise<void> {
  for (const { key } of await query<{ key: string }>("SELECT key FROM party_items WHERE seq = 1")) {
    const change = changeFor(key);
    for (let after = 0; change; after += PAGE) {
      const page = "SELECT seq, value FROM party_items WHERE key = ? AND seq > ? AND seq <= ? ORDER BY seq";
      const items = await query<{ seq: number; value: string }>(page, key, after, after + PAGE);
      for (const { seq, value } of items) {
        const now = JSON.stringify(change(JSON.parse(value)));
        if (now !== value)
          await query("UPDATE party_items SET value = ? WHERE key = ? AND seq = ?", now, key, seq);
      }
      if (items.length === PAGE) continue;
      for (const [index, added] of (change.added?.() ?? []).entries()) {
        const seq = after + items.length + index + 1;
        await query(
          "INSERT INTO party_items (key, seq, value) VALUES (?, ?, ?)",
          key,
          seq,
          JSON.stringify(added),
        );
      }
      break;
    }
  }
  for (const { key } of await query<{ key: string }>("SELECT key FROM party_values")) {
    const change = changeFor(key);
    const value = change && (await storedValue(query, key));
    if (!value) continue;
    const stored = JSON.parse(value) as { value: unknown };
    const now = JSON.stringify({ ...stored, value: change(stored.value) });
    if (now !== value) await query("UPDATE party_values SET value = ? WHERE key = ?", now, key);
  }
  for (const [from, to] of Object.entries(renamedKinds)) {
    for (const table of ["party_values", "party_items", "party_counters"]) {
      const rename = `UPDATE ${table} SET key = ? || substr(key, ?) WHERE key >= ? AND key < ?`;
      await query(rename, to, from.length + 1, ...startingWith(`${from}:`));
    }
  }
}

/** Brings the rows of an export up to date. They must come key by key, as they were written. Its lists get no new items. */
export function upgraderFrom(
  format: number,
): <Row extends { key: string; value?: unknown }>(row: Row) => Row {
  let current: { was: string; key: string; changes: Change[] } | undefined;
  return (row) => {
    if (current?.was !== row.key) {
      current = { was: row.key, key: row.key, changes: [] };
      for (const { changeFor, renamedKinds } of UPGRADES.slice(format - 1)) {
        current.changes.push(changeFor(current.key) ?? ((value) => value));
        for (const [from, to] of Object.entries(renamedKinds))
          if (current.key.startsWith(`${from}:`)) current.key = to + current.key.slice(from.length);
      }
    }
    const { key, changes } = current;
    if (!("value" in row)) return { ...row, key };
    return { ...row, key, value: changes.reduce((before, change) => change(before), row.value) };
  };
}
