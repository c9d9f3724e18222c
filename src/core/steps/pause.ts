import { z } from "zod";
import { Need } from "../../models/cap-error.ts";
import { Scope } from "../../models/settings.ts";
import { type DeclaredResult, declareResult } from "../log/declared.ts";
import type { Room } from "../log/room.ts";

/** Why a step waits: its next call did not fit under a cap. The step is not done, and runs again when it fits. */
const Pause = z.object({
  scope: Scope,
  need: Need,
  until: z.number().optional(),
  /** The entries whose authors were to pay. */
  prompts: z.array(z.number()),
});
export type Pause = z.infer<typeof Pause>;

const PREFIX = "paused/";

export const pauseOf = (stepKey: string): DeclaredResult<Pause> => declareResult(PREFIX + stepKey, Pause);

export const hasPauses = (room: Room): boolean =>
  [...room.results.keys()].some((key) => key.startsWith(PREFIX));
