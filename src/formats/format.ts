import type { Room } from "../log/room.ts";
import type { Annex } from "../record/annex.ts";
import type { Step } from "../steps/step.ts";

/** How a room proceeds. Every method is a pure function of the room. */
export interface Format {
  /**
   * The steps that the room calls for now. They run side by side, and those that are done or under
   * way are passed over. When none is left, an unattended room ends.
   */
  next(room: Room): Step[];
  /** What the format adds to the record and the keepsake. */
  annex?(room: Room): Annex | undefined;
  /**
   * How it came out, for the exit status of `ask`; nothing if all is well. An unattended room that is
   * `waiting` for a moderator stays open.
   */
  standing?(room: Room): "failed" | "finding" | "waiting" | undefined;
}
