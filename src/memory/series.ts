import type { Logged, Result } from "../core/log/entry.ts";
import type { Room } from "../core/log/room.ts";

/**
 * Work that recurs in a room runs as `name:0`, `name:1` and so on. The next key stays the same
 * while the talk moves on, so only one of a series is ever under way.
 */
export function seriesOf(room: Room, name: string): { key: string; results: Logged<Result>[] } {
  const results: Logged<Result>[] = [];
  for (;;) {
    const key = `${name}:${results.length}`;
    const result = room.results.get(key);
    if (!result) return { key, results };
    results.push(result);
  }
}
