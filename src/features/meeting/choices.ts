import { lastByKey } from "../../base/lists.ts";
import { isHeard, type Line, type Room } from "../../core/log/room.ts";
import { t } from "./lines.ts";
import { ACCEPT, type Item, POSITION } from "./state.ts";

/** An option that a person backed or accepted. */
export interface Choice {
  name: string;
  option: string;
  seq: number;
}

export type Stance = Choice & { id?: string; why: string };

/** Each person's latest position, now or before an entry. One that was put in words goes when they are deleted. */
export function stancesOn(room: Room, item: Item, before = Infinity): Stance[] {
  const taken = POSITION.all(room).flatMap(({ seq, by, value: { item: number, option, reason } }) => {
    if (number !== item.number || seq >= before) return [];
    const isReason = (each: Line): boolean =>
      isHeard(each) && [each.commandId, each.messageId].includes(reason);
    const why = reason ? room.talk.findLast(isReason)?.text : "";
    return why === undefined ? [] : { seq, option, why, id: by?.id, name: by?.name ?? t("someone") };
  });
  return lastByKey(taken, ({ id = "" }) => id);
}

export function acceptanceOf(room: Room, item: Item): Choice | undefined {
  const first = ACCEPT.all(room).find(({ value }) => value.item === item.number);
  return first && { seq: first.seq, option: first.value.option, name: first.by?.name ?? t("someone") };
}
