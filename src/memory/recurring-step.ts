import type { DeclaredResult } from "../core/log/declared.ts";
import type { Room } from "../core/log/room.ts";

/**
 * A step that recurs in a room has a result for each run, numbered from 0. The next one stays the same
 * while the talk moves on, so only one run is ever under way.
 */
export function runsOf<T>(
  room: Room,
  resultOf: (run: number) => DeclaredResult<T>,
): { ended: DeclaredResult<T>[]; next: DeclaredResult<T>; failure?: { seq: number; at: number } } {
  const ended: DeclaredResult<T>[] = [];
  let next = resultOf(0);
  while (next.logged(room)) next = resultOf(ended.push(next));
  const last = ended.at(-1)?.logged(room);
  return { ended, next, failure: last?.failure === undefined ? undefined : last };
}
