import { z } from "zod";
import { Party } from "../../cast/cast.ts";
import { failuresIn, isForPersonas } from "../../core/format/cues.ts";
import { declareGiven, declareResult, declareSignal } from "../../core/log/declared.ts";
import { type Room, talkAfter } from "../../core/log/room.ts";
import { MORE } from "../../core/log/signals.ts";

const Draft = z.object({
  /** Counts up from 1. */
  number: z.number(),
  party: Party,
  /** It answers the talk up to this entry. */
  upTo: z.number(),
});
type Draft = z.infer<typeof Draft>;

/** The id of the saved party that is being changed, and whether the opener may save it only for themselves. */
export const editingIn = declareGiven(
  z.object({ edit: z.string().optional(), onlyForOpener: z.boolean().optional() }),
);

/** The draft that was last shown. */
export const DRAFT = declareResult("draft", Draft);
/** Carries the party's id. */
export const SAVED = declareSignal("saved", z.string());
export const REMEMBERS = declareSignal("remembers", z.enum(["on", "off"]));

/** The party as it would be saved now. */
export function draftIn(room: Room): Draft | undefined {
  const draft = room.setup.format === "create" ? DRAFT.read(room) : undefined;
  if (!draft) return undefined;
  const answer = REMEMBERS.all(room).findLast(({ seq }) => seq > draft.upTo);
  const memory = answer ? answer.value === "on" : draft.party.memory;
  return { ...draft, party: { ...draft.party, members: room.setup.cast, memory } };
}

/** The first message that no draft answers yet. After a failure, it takes another message, or `more`. */
export function changeAskedIn(room: Room): number | undefined {
  const answered = DRAFT.read(room)?.upTo ?? room.since;
  const lines = talkAfter(room, answered).filter((line) => isForPersonas(line) && !line.earlier);
  const triedAt = Math.max(failuresIn(room).at(-1)?.seq ?? 0, room.stoppedAt);
  return [...lines, ...MORE.all(room)].some(({ seq }) => seq > triedAt) ? lines[0]?.seq : undefined;
}
