import type { Query } from "./database.ts";
import { toFormat2 } from "./format-2/index.ts";

/**
 * Rewrites what is stored under one key for the next format, or gives nothing if that key stays as it is. The
 * function that it gives is called for the key's value, or for each item of its list in order.
 */
export type Upgrade = (key: string) => ((value: unknown) => unknown) | undefined;

/** The first makes format 2. A database and an export file go through the same ones. */
export const UPGRADES: Upgrade[] = [toFormat2];

const PAGE = 50;

export async function upgradeRows(query: Query, upgrade: Upgrade): Promise<void> {
  for (const { key } of await query<{ key: string }>("SELECT key FROM party_items WHERE seq = 1")) {
    const change = upgrade(key);
    for (let after = 0; change; after += PAGE) {
      const page = "SELECT seq, value FROM party_items WHERE key = ? AND seq > ? AND seq <= ? ORDER BY seq";
      const items = await query<{ seq: number; value: string }>(page, key, after, after + PAGE);
      for (const { seq, value } of items) {
        const now = JSON.stringify(change(JSON.parse(value)));
        if (now !== value)
          await query("UPDATE party_items SET value = ? WHERE key = ? AND seq = ?", now, key, seq);
      }
      if (items.length < PAGE) break;
    }
  }
  for (const { key } of await query<{ key: string }>("SELECT key FROM party_values")) {
    const change = upgrade(key);
    if (!change) continue;
    for (const { value } of await query<{ value: string }>(
      "SELECT value FROM party_values WHERE key = ?",
      key,
    )) {
      const stored = JSON.parse(value) as { value: unknown };
      const now = JSON.stringify({ ...stored, value: change(stored.value) });
      if (now !== value) await query("UPDATE party_values SET value = ? WHERE key = ?", now, key);
    }
  }
}

/** Brings the values of an export up to date. They must come key by key, as they were written. */
export function upgraderFrom(format: number): (key: string, value: unknown) => unknown {
  let current: { key: string; changes: ReturnType<Upgrade>[] } | undefined;
  return (key, value) => {
    if (current?.key !== key)
      current = { key, changes: UPGRADES.slice(format - 1).map((upgrade) => upgrade(key)) };
    return current.changes.reduce((before, change) => (change ? change(before) : before), value);
  };
}
