import { z } from "zod";
import { declareSignal } from "./declared.ts";

// The signals that any room takes, whatever its format.

/** What a wrap-up leaves: record and keepsake, the record alone, or nothing. */
const Ending = z.enum(["full", "no-keepsake", "silent"]);
export type Ending = z.infer<typeof Ending>;

export const END = declareSignal("end", Ending);
/** Another round: from these personas by code, from `everyone`, or from whoever the format picks. */
export const MORE = declareSignal("more", z.union([z.array(z.string()), z.literal("everyone")]).optional());
export const NEXT = declareSignal("next", z.undefined());
export const STOP = declareSignal("stop", z.undefined());
export const RESUME = declareSignal("resume", z.undefined());
/** Takes the results with these keys out of the room, so that their steps run again. */
export const REPEAT = declareSignal("repeat", z.array(z.string()));
