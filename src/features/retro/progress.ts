import { lastByKey } from "../../base/lists.ts";
import type { Person } from "../../base/place.ts";
import { isHeard, type Room } from "../../core/log/room.ts";
import { markdownText } from "../../record/escape.ts";
import { t } from "./lines.ts";
import { isPlainNote, SIGNED_NOTE } from "./notes.ts";
import { phaseOf, votesIn } from "./state.ts";

// Nothing here reads the anonymous notes: a count that moved as someone sent one would point at them.

export type WorkPhase = "writing" | "voting";

const MOST_NAMED = 20;

const once = (people: Person[]): Person[] => lastByKey(people, ({ id }) => id).filter(({ bot }) => !bot);

/** Those who have written under their name, or have a vote in. */
export function whoHasDone(room: Room, phase: WorkPhase): Person[] {
  if (phase === "voting") return once(votesIn(room).map(({ by }) => by));
  return once([
    ...room.talk.flatMap((line) => (isHeard(line) && isPlainNote(line) ? line.author : [])),
    ...SIGNED_NOTE.all(room).flatMap(({ by }) => by ?? []),
  ]);
}

/** Of those who have shown themselves here. */
export function whoHasNot(room: Room, phase: WorkPhase): Person[] {
  const done = new Set(whoHasDone(room, phase).map(({ id }) => id));
  return once([...room.people, ...room.signals.flatMap(({ by }) => by ?? [])]).filter(
    ({ id }) => !done.has(id),
  );
}

/** The opener's count. */
export function countLines(room: Room): string[] {
  const phase = phaseOf(room);
  if ((phase !== "writing" && phase !== "voting") || room.status !== "open" || room.setup.unattended)
    return [];
  const count = whoHasDone(room, phase).length;
  return count > 0 ? [t(`${phase}.count`, { count })] : [];
}

export function progressLine(room: Room, phase: WorkPhase): string {
  const names = whoHasDone(room, phase).map(({ name }) => markdownText(name));
  if (names.length > MOST_NAMED) return t(`${phase}.count`, { count: names.length });
  return names.length > 0 ? t(`${phase}.names`, { names }) : t(`${phase}.nobodyYet`);
}
