import { lastByKey } from "../../base/lists.ts";
import { isHeard, type Room } from "../../core/log/room.ts";
import { t } from "./lines.ts";
import { ACCEPT, type Item, POSITION } from "./state.ts";

/** An option that a person backed or accepted. */
export interface Choice {
  name: string;
  option: string;
  seq: number;
}

export type Stance = Choice & { id?: string; why: string };

/** Each person's latest position, now or before an entry. */
export function stancesOn(room: Room, item: Item, before = Infinity): Stance[] {
  const taken = POSITION.all(room).filter(({ seq, value }) => value.item === item.number && seq < before);
  return lastByKey(taken, ({ by }) => by?.id ?? "").map(({ seq, by, value: { option, reason } }) => {
    const line = reason
      ? room.talk.findLast((each) => isHeard(each) && [each.commandId, each.messageId].includes(reason))
      : undefined;
    return { seq, option, id: by?.id, name: by?.name ?? t("someone"), why: line?.text ?? "" };
  });
}

export function acceptanceOf(room: Room, item: Item): Choice | undefined {
  const first = ACCEPT.all(room).find(({ value }) => value.item === item.number);
  return first && { seq: first.seq, option: first.value.option, name: first.by?.name ?? t("someone") };
}
