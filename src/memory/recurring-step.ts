import type { DeclaredResult } from "../core/log/declared.ts";
import type { Room } from "../core/log/room.ts";

/**
 * A step that recurs in a room has a result for each run, numbered from 0. The next one stays the same
 * while the talk moves on, so only one run is ever under way.
 */
export function runsOf<T>(
  room: Room,
  resultOf: (run: number) => DeclaredResult<T>,
): { count: number; next: DeclaredResult<T>; failure?: { seq: number; at: number } } {
  // By halving, since this is asked many times a turn and a long room has had hundreds of runs.
  let [count, most] = [0, room.results.size];
  while (count < most) {
    const run = Math.floor((count + most) / 2);
    if (resultOf(run).logged(room)) count = run + 1;
    else most = run;
  }
  const last = resultOf(count - 1).logged(room);
  return { count, next: resultOf(count), failure: last?.failure === undefined ? undefined : last };
}
