import type { Shortfall } from "../../models/cap-error.ts";
import type { Logged, Result } from "../log/entry.ts";
import type { Room } from "../log/room.ts";

/** Why a step waits: its next call did not fit under a cap. The step is not done, and runs again when it fits. */
export interface Pause extends Pick<Shortfall, "scope" | "need" | "until"> {
  /** The entries whose authors were to pay. */
  prompts: number[];
}

export const pauseKey = (stepKey: string): string => `paused/${stepKey}`;

export function pauseOf(room: Room, stepKey: string): (Logged<Result> & { value: Pause }) | undefined {
  const result = room.results.get(pauseKey(stepKey));
  return result?.value === undefined ? undefined : (result as Logged<Result> & { value: Pause });
}

export const hasPauses = (room: Room): boolean =>
  [...room.results.keys()].some((key) => key.startsWith(pauseKey("")));
