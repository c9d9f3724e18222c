import { z } from "zod";
import { chatFormat } from "../../chat/chat.ts";
import { summarySteps } from "../../memory/summary.ts";
import { type Format, undone } from "../format/format.ts";
import { declareResult } from "../log/declared.ts";
import { notice, type Result, type WithoutValue } from "../log/entry.ts";
import { readingKey, type Room, unaskedEnding } from "../log/room.ts";
import { END } from "../log/signals.ts";
import { announce, type Step } from "../steps/step.ts";
import type { LinkParts } from "./fetch-link.ts";
import { t } from "./lines.ts";
import { linkSteps } from "./link-steps.ts";
import type { Uses } from "./parts.ts";
import { type PauseParts, withoutPaused } from "./pauses.ts";
import { remakeSteps, wrapUpSteps } from "./wrap-up.ts";

export type PlanParts = Uses<"formats" | "memory" | "records" | "ledger" | "lifetimes" | "readingSteps"> &
  PauseParts &
  LinkParts;

/** The number of the newest failure that the room was told of. */
const TOLD = declareResult("told", z.number());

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

function planWork(parts: PlanParts, room: Room, busy: boolean): Step[] {
  const format = formatOf(parts, room);
  if (room.status !== "open") {
    const stepsOf = room.status === "ending" ? wrapUpSteps : remakeSteps;
    const { free, check } = withoutPaused(parts, room, undone(room, stepsOf(parts, room, format)));
    return [...free, ...check];
  }

  // Failures are told together once the others have spoken, so one cause makes one line.
  const untold = room.failures.filter(({ seq }) => seq > (TOLD.read(room) ?? 0));
  if (untold.length > 0) return busy ? [] : [tellFailures(room, untold)];

  const reading = undone(room, linkSteps(parts, room, format));
  if (reading.length > 0) return reading;

  const first = undone(
    room,
    room.formats.flatMap((name) => parts.formats[name]?.beforeNext?.(room) ?? []),
  );
  if (first.length > 0) return first;

  const steps = room.halted ? [] : undone(room, format.next(room));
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

function tellFailures(room: Room, failures: WithoutValue<Result>[]): Step {
  const last = failures.at(-1)?.seq ?? 0;
  const told = TOLD.entry(last, { lasting: true });
  const cap = failures.find(({ capped }) => capped)?.failure;
  if (cap)
    return announce(`${TOLD.key}:${last}`, told, notice(cap), END.entry(undefined, unaskedEnding(room)));

  const lines = [...new Set(failures.flatMap(({ failure }) => failure ?? []))].map((cause) => {
    const names = new Set(failures.flatMap(({ failure, who }) => (failure === cause && who ? who : [])));
    return t("couldNotAnswer", { names: [...names], cause });
  });
  return announce(`${TOLD.key}:${last}`, told, notice(lines.join("\n")));
}
