import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, Problem } from "../base/problem.ts";
import type { Face } from "../cast/cast.ts";
import type { Derived, NewEntry, Result } from "../log/entry.ts";
import type { Room } from "../log/room.ts";
import { SeatError } from "../seats/seat.ts";
import { createDesk } from "../steps/desk.ts";
import type { Step } from "../steps/step.ts";
import type { Uses } from "./parts.ts";

export type StepParts = Uses<"rooms" | "seats" | "memory" | "platformAt" | "telemetry">;

export interface StepControl {
  /** The room no longer wants this step: nothing more of it is logged. */
  signal: AbortSignal;
  closing: AbortSignal;
  onLogged(): void;
}

/** Runs a step and logs how it ended, in one write with the entries that it made. */
export async function runStep(parts: StepParts, room: Room, step: Step, control: StepControl): Promise<void> {
  const { rooms, seats, memory, telemetry } = parts;
  const { signal } = control;
  const platform = parts.platformAt(room.place);
  const from = room.seq;
  const drafts = new Map<string, Face>();

  async function append(entries: NewEntry[], id?: string): Promise<void> {
    // These words are paid for, so they wait in memory for a full disk to clear.
    for (;;) {
      signal.throwIfAborted();
      try {
        await rooms.append(room.key, entries, { id });
        break;
      } catch (error) {
        telemetry.log.error({ room: room.key, reason: messageOf(error) }, "cannot write the log");
        await sleep(1_000, undefined, { signal: control.closing });
      }
    }
    for (const entry of entries) if (entry.type === "said") drafts.delete(entry.speaker.code);
    control.onLogged();
  }

  function draft(speaker: Face, text: string): void {
    if (signal.aborted || (!text && !drafts.has(speaker.code))) return;
    drafts.set(speaker.code, speaker);
    platform.draft?.(room.place, speaker, text);
  }

  const desk = createDesk(
    {
      seats,
      signal,
      append,
      draft,
      room: async () => (await rooms.read(room.key)) ?? room,
      brief: (place, ids) => memory.brief(place, ids),
    },
    room,
  );
  const result: Result = { type: "result", key: step.key, lasting: step.background };
  try {
    const { value, sources, entries = [] } = await step.run(desk);
    // What was deleted or edited while the step read it must not come back in what the step made.
    if (sources && (await wasRevised(parts, room.key, from, sources))) return;
    await append([...entries, { ...result, value, sources }]);
  } catch (error) {
    if (signal.aborted || control.closing.aborted) return;
    const known = error instanceof Problem;
    telemetry.log[known ? "warn" : "error"](
      { room: room.key, step: step.key, ...(known ? { reason: error.message } : { err: error }) },
      "step failed",
    );
    const failure = known
      ? error.message
      : "Something went wrong on our side; the operator's log has the details.";
    const capped = !step.background && error instanceof SeatError && error.kind === "cap";
    await append([{ ...result, failure, who: step.background ? undefined : step.who, capped }]);
  } finally {
    for (const speaker of drafts.values()) platform.draft?.(room.place, speaker, "");
  }
}

async function wasRevised(
  { rooms }: StepParts,
  key: string,
  after: number,
  sources: Required<Derived>["sources"],
): Promise<boolean> {
  const later = await rooms.entries(key, after);
  return later.some(
    (entry) =>
      entry.type === "revised" && entry.of.some((seq) => seq >= sources.first && seq <= sources.last),
  );
}
