import { z } from "zod";
import { shorten } from "../../base/wording.ts";
import { labelOf } from "../../cast/cast.ts";
import type { Memory } from "../../memory/memory.ts";
import { madeFrom, type NewMemory } from "../../memory/remembered.ts";
import { remakeKey } from "../../record/steps.ts";
import type { RecordParts } from "../../record/take-minutes.ts";
import { type Format, undone } from "../format/format.ts";
import { declareResult } from "../log/declared.ts";
import { type NewEntry, notice, reachesPersonas } from "../log/entry.ts";
import { isHeard, isSaid, type Room, talkAfter } from "../log/room.ts";
import { MORE } from "../log/signals.ts";
import { announce, type Outcome, type Step } from "../steps/step.ts";
import { reopened } from "./intake.ts";
import { knownZone } from "./known-zone.ts";
import { t } from "./lines.ts";
import type { Uses } from "./parts.ts";
import { postsOf } from "./posts.ts";

type RecordNeeds = Uses<"records" | "ledger" | "store" | "platformAt">;

/** The record and the last of the memory, side by side; then the room is ended. */
export function wrapUpSteps(
  parts: Uses<"memory" | "formats"> & RecordNeeds,
  room: Room,
  format: Format,
): Step[] {
  const { memory, records } = parts;
  const began = room.ending?.seq ?? 0;
  const silent = room.ending?.value === "silent" || format.leavesNoRecord;
  const record = silent ? [] : [records.step(room, recordParts(parts, room, format))];
  const first = undone(
    room,
    room.formats.flatMap((name) => parts.formats[name]?.beforeWrapUp?.(room) ?? []),
  );
  const left =
    first.length > 0
      ? first
      : undone(room, [...record, ...memory.steps(room), ...rememberWalkOns(memory, room)]);

  // The record links to each message, so it waits for the last turns to be posted.
  if (left.length > 0) return room.outbox.some(({ entry }) => entry.seq < began) ? [] : left;

  const calledBack =
    talkAfter(room, began).some((line) => isHeard(line) && reachesPersonas(line.to) && line.to !== "room") ||
    MORE.all(room).some(({ seq }) => seq > began);
  return [
    announce(
      `ended:${began}`,
      ...(silent ? [] : offerToKeepNewcomers(room)),
      { type: "ended" },
      ...(calledBack ? reopened(parts.platformAt(room.place)) : []),
    ),
  ];
}

const recordParts = (parts: RecordNeeds, room: Room, format: Format): RecordParts => ({
  formatReport: format.formatReport?.(room),
  usage: () => parts.ledger.room(room.place, room.opened.at),
  countPosts: (words) => postsOf(parts.platformAt(room.place), "record", words).length,
  zoneOf: (person) => knownZone(parts, room.place, person),
});

/** A record follows what is edited or erased after it was made. */
export function remakeSteps(parts: RecordNeeds, room: Room, format: Format): Step[] {
  return awaitsRemake(room) ? [parts.records.remakeStep(room, recordParts(parts, room, format))] : [];
}

export const awaitsRemake = (room: Room): boolean =>
  room.ending !== undefined && room.revisedAt >= room.ending.seq && !room.results.has(remakeKey(room));

/** The party's next room is told who walked on, so that they can come back. */
function rememberWalkOns(memory: Memory, room: Room): Step[] {
  const { cast, party } = room.setup;
  const entries = cast.flatMap((persona): NewMemory[] => {
    const turn = room.talk.find((line) => isSaid(line) && line.speaker.code === persona.code);
    if (!persona.improvised || !turn || !room.setup.memory) return [];
    const text = t("walkedOn", { persona: labelOf(persona), words: shorten(turn.text, 160) });
    return [{ type: "walk-on", text, by: persona.name, party: party.id, ...madeFrom(room, [turn]) }];
  });
  const run = (): Promise<Outcome> => memory.add(room.place, entries).then(() => ({}));
  return entries.length > 0 ? [{ key: `walk-ons:${room.ending?.seq}`, background: true, run }] : [];
}

const OFFERED = declareResult("offered-faces", z.undefined());

function offerToKeepNewcomers(room: Room): NewEntry[] {
  const newcomers = room.setup.cast.filter(({ improvised }) => improvised);
  if (newcomers.length === 0 || room.setup.unattended || OFFERED.logged(room)) return [];
  return [
    OFFERED.entry(undefined, { lasting: true }),
    notice(t("newcomers.offer", { personas: newcomers.map(labelOf) }), {
      buttons: [{ label: t("newcomers.keep"), command: "keep" }],
    }),
  ];
}
