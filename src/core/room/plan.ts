import { chatFormat } from "../../chat/chat.ts";
import { summarySteps } from "../../memory/summary.ts";
import { type Format, undone } from "../format/format.ts";
import { readingKey, type Room, unaskedEnding } from "../log/room.ts";
import { END } from "../log/signals.ts";
import { announce, type Step } from "../steps/step.ts";
import { tellFailures, untoldFailures } from "./failures.ts";
import type { LinkParts } from "./fetch-link.ts";
import { linkSteps } from "./link-steps.ts";
import type { Uses } from "./parts.ts";
import { type PauseParts, withoutPaused } from "./pauses.ts";
import { remakeSteps, wrapUpSteps } from "./wrap-up.ts";

export type PlanParts = Uses<"formats" | "memory" | "records" | "ledger" | "lifetimes" | "readingSteps"> &
  PauseParts &
  LinkParts;

export const formatOf = ({ formats }: Uses<"formats">, room: Room): Format =>
  formats[room.setup.format] ?? chatFormat;

/** Every step that a room still calls for. `busy` says that steps on the reply path are running. */
export function plan(parts: PlanParts, room: Room, busy: boolean): Step[] {
  if (room.unread.length === 0) return planWork(parts, room, busy);
  // Only while the lines may yet turn out to be plain talk is it worth starting on the answer.
  const waits = room.unread.some(
    (unread) => unread.isEdit || unread.line.toRead?.first || room.results.has(readingKey(unread)),
  );
  const ahead = waits ? [] : planWork(parts, room, busy).filter(({ runsAhead }) => runsAhead);
  return [...ahead, ...parts.readingSteps(room)];
}

function stepsOfFormat({ formats }: Uses<"formats">, room: Room, format: Format): Step[] {
  const joiners = format.isConversation ? Object.values(formats) : [];
  return joiners.reduce((steps, other) => other.joinsConversation?.(room, steps) ?? steps, format.next(room));
}

function planWork(parts: PlanParts, room: Room, busy: boolean): Step[] {
  const format = formatOf(parts, room);
  if (room.status !== "open") {
    const stepsOf = room.status === "ending" ? wrapUpSteps : remakeSteps;
    const { free, check } = withoutPaused(parts, room, undone(room, stepsOf(parts, room, format)));
    return [...free, ...check];
  }

  // Failures are told together once the others have spoken, so one cause makes one line.
  const untold = untoldFailures(room);
  if (untold.length > 0) return busy ? [] : [tellFailures(room, format, untold)];

  const reading = undone(room, linkSteps(parts, room, format));
  if (reading.length > 0) return reading;

  const first = undone(
    room,
    room.formats.flatMap((name) => parts.formats[name]?.beforeNext?.(room) ?? []),
  );
  if (first.length > 0) return first;

  const steps = room.halted ? [] : undone(room, stepsOfFormat(parts, room, format));
  const background = undone(room, [
    ...parts.memory.steps(room),
    ...summarySteps(room),
    ...remakeSteps(parts, room, format),
  ]);
  const { free, check, resumes } = withoutPaused(parts, room, [...steps, ...background]);
  const next = [...free, ...check];
  // A room that waits for a cap to start afresh is not idle.
  if (busy || resumes || steps.some((step) => free.includes(step))) return next;

  const runsToItsEnd = room.setup.unattended && !room.halted && format.runStatus?.(room) !== "waiting";

  const end = announce(
    `idle:${room.activeAt}:${room.ending?.seq ?? 0}`,
    END.entry(undefined, unaskedEnding(room)),
  );
  return runsToItsEnd ? [end] : [{ ...end, at: room.activeAt + parts.lifetimes.idleMs }, ...next];
}
