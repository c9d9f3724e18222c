import type { Room } from "../log/room.ts";
import type { Step } from "../steps/step.ts";

/** Whether there is anything to stop. In `between`, the Stop button is left as it is, so that it does not flicker. */
export type Activity = "at-work" | "between" | "idle";

/** Work that is over sooner costs no update. */
const NOTICED_MS = 1_000;

/** Follows one room's activity for as long as its worker runs. */
export class ActivityWatch {
  #since: number | undefined;

  /** `changesAt` is when to look again even if nothing happens. */
  look(room: Room, running: Step[], now: number): { activity: Activity; changesAt?: number } {
    const canStop =
      running.some(({ background }) => !background) || room.outbox.some(({ entry }) => entry.type === "said");
    this.#since = canStop ? (this.#since ?? now) : undefined;
    if (this.#since === undefined) return { activity: running.length > 0 ? "between" : "idle" };
    const changesAt = this.#since + NOTICED_MS;
    return changesAt <= now ? { activity: "at-work" } : { activity: "between", changesAt };
  }
}
