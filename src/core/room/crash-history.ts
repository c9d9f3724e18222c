import type { Death } from "../../store/crash-note.ts";

/** How often the process died during one piece of work: a room, a schedule, a channel's reminders or an event. */
export interface CrashHistory {
  /** The times that the process crashed by itself, as by running out of memory. */
  crashes: number;
  /** The times that it was killed from outside, since the work last made progress. */
  kills: number;
  /** How often it was found to be the cause. */
  blamed: number;
  /** It has been blamed, and its thread has not been told yet. */
  unannounced?: boolean;
  at: number;
}

/** A native crash or the system's own kill looks like `kill -9`, which is nobody's fault, so it takes many more. */
const KILLS = { toSuspect: 4, toBlame: 8 };

export const isOftenKilled = ({ kills }: CrashHistory): boolean => kills >= KILLS.toSuspect;
export const isSuspect = (history: CrashHistory): boolean => history.crashes > 0 || isOftenKilled(history);

/** Crashes that it takes to blame work which was the only work, the only suspect, or just the last suspect to begin. */
const CRASHES = { alone: 2, onlySuspect: 3, lastSuspect: 5 };

/** The new history of each piece of work that was under way at a death. At most one is blamed, and only a suspect. */
export function recordDeath(
  { ownDoing, underWay }: Death,
  before: Map<string, CrashHistory>,
  now: number,
): Map<string, CrashHistory> {
  const names = [...new Set(underWay)];
  const suspects = names.filter((name) => {
    const history = before.get(name);
    return history && isSuspect(history);
  });
  const situation = names.length === 1 ? "alone" : suspects.length === 1 ? "onlySuspect" : "lastSuspect";

  return new Map(
    names.map((name) => {
      const history: CrashHistory = before.get(name) ?? { at: now, crashes: 0, kills: 0, blamed: 0 };
      const crashes = history.crashes + Number(ownDoing);
      const kills = history.kills + Number(!ownDoing);
      const isEnough = ownDoing
        ? crashes >= CRASHES[situation]
        : kills >= KILLS.toBlame && suspects.length === 1;
      // Several processes may die of the same thing before any has set it aside.
      return name === suspects.at(-1) && isEnough && !history.unannounced
        ? [name, { crashes, kills, blamed: history.blamed + 1, unannounced: true, at: now }]
        : [name, { ...history, crashes, kills, at: now }];
    }),
  );
}
