import type { Death } from "../../store/crash-note.ts";

/** What is held against one piece of work: a room, a schedule, a channel's reminders or an event. */
export interface Suspicion {
  /** The deaths of the process's own making at which it was under way. */
  crashes: number;
  /** The other deaths, since it last got anywhere. */
  kills: number;
  /** How often it was found to be the cause. */
  blamed: number;
  /** Its thread has yet to hear of that. */
  untold?: boolean;
  at: number;
}

/** A native crash or the system's own kill looks like `kill -9`, which is nobody's fault, so it takes many more. */
const KILLS = { toSuspect: 4, toBlame: 8 };

export const isOftenKilled = ({ kills }: Suspicion): boolean => kills >= KILLS.toSuspect;
export const isSuspect = (known: Suspicion): boolean => known.crashes > 0 || isOftenKilled(known);

/** Crashes that it takes to blame work which was the only work, the only suspect, or just the last suspect to begin. */
const CRASHES = { alone: 2, onlySuspect: 3, lastSuspect: 5 };

/** What is held against each piece of work that was under way at a death. At most one is blamed, and never a newcomer. */
export function weighDeath(
  { ownDoing, underWay }: Death,
  before: Map<string, Suspicion>,
  now: number,
): Map<string, Suspicion> {
  const names = [...new Set(underWay)];
  const suspects = names.filter((name) => {
    const known = before.get(name);
    return known && isSuspect(known);
  });
  const company = names.length === 1 ? "alone" : suspects.length === 1 ? "onlySuspect" : "lastSuspect";

  return new Map(
    names.map((name) => {
      const known: Suspicion = before.get(name) ?? { at: now, crashes: 0, kills: 0, blamed: 0 };
      const crashes = known.crashes + Number(ownDoing);
      const kills = known.kills + Number(!ownDoing);
      const isEnough = ownDoing
        ? crashes >= CRASHES[company]
        : kills >= KILLS.toBlame && suspects.length === 1;
      // Several processes may die of the same thing before any has set it aside.
      return name === suspects.at(-1) && isEnough && !known.untold
        ? [name, { crashes, kills, blamed: known.blamed + 1, untold: true, at: now }]
        : [name, { ...known, crashes, kills, at: now }];
    }),
  );
}
