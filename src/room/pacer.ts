import type { Pace } from "./platform.ts";

/** For each of a platform's paces, the times that it must remember. */
export type PaceState = number[][];

/** Posts do not arrive exactly as far apart as they left. */
const JITTER_MS = 60;

/** Books the earliest time at which a channel's next post keeps to every pace. */
export function bookSlot(
  paces: Pace[],
  state: PaceState,
  post: { now: number; byPersona: boolean },
): { at: number; state: PaceState } {
  const counts = (pace: Pace): boolean => post.byPersona || !pace.personasOnly;
  const at = Math.max(
    post.now,
    ...paces.map((pace, index) => (counts(pace) ? earliest(pace, state[index] ?? []) : 0)),
  );
  return {
    at,
    state: paces.map((pace, index) =>
      counts(pace) ? booked(pace, state[index] ?? [], at) : (state[index] ?? []),
    ),
  };
}

// A burst keeps one time, when its allowance will be whole again; a window keeps its latest posts' times.
function earliest(pace: Pace, times: number[]): number {
  if ("burst" in pace) return (times[0] ?? 0) - (pace.burst - 1) * pace.everyMs + JITTER_MS;
  return times.length < pace.count ? 0 : (times[0] ?? 0) + pace.windowMs + JITTER_MS;
}

function booked(pace: Pace, times: number[], at: number): number[] {
  return "burst" in pace ? [Math.max(times[0] ?? 0, at) + pace.everyMs] : [...times, at].slice(-pace.count);
}
