import { lastByKey } from "../../base/lists.ts";
import { type Person, whoIs } from "../../base/place.ts";
import type { Signal } from "../../core/log/entry.ts";
import { isHeard, type Room, talkAfter } from "../../core/log/room.ts";

/** What people can do to one agenda item. */
type Move = "position" | "accept" | "reopen";

export const itemSignal = (name: Move, by: Person, item: number, option = ""): Signal => ({
  type: "signal",
  name,
  by: whoIs(by),
  value: `${item} ${option}`,
});

export interface Choice {
  name: string;
  option: string;
}

export const movesOn = (room: Room, move: Move, item: number): (Choice & { seq: number; id?: string })[] =>
  room.signals.flatMap(({ name, value = "", by, seq }) => {
    const [number, option = ""] = name === move ? String(value).split(" ") : [];
    return Number(number) === item ? [{ seq, id: by?.id, name: by?.name ?? "Someone", option }] : [];
  });

export type Stance = Choice & { seq: number; why: string };

/** Each person's latest position. Their reason is a message logged with it, so that it can be deleted. */
export const stancesOn = (room: Room, item: number): Stance[] =>
  lastByKey(movesOn(room, "position", item), ({ id = "" }) => id).map((move) => {
    const [line] = talkAfter(room, move.seq - 2);
    const isReason = line?.seq === move.seq - 1 && isHeard(line) && line.author.id === move.id;
    return { ...move, why: isReason ? line.text : "" };
  });

export const acceptanceOf = (room: Room, item: number): (Choice & { seq: number }) | undefined =>
  movesOn(room, "accept", item)[0];
