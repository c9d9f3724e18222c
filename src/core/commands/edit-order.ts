import { channelPath } from "../../base/place.ts";
import type { Room } from "../log/room.ts";
import type { Message } from "../room/platform.ts";
import { handledKey } from "./run-once.ts";
import type { Needs } from "./verb.ts";

// Edits can arrive out of order: a platform sends one again, or ours waited for the store while a later one did not.

/** A channel's newest edits: the message's id, and when it was edited. */
type Edits = [id: string, at: number][];

const MOST_EDITS = 200;

const keyOf = ({ place }: Message): string => `edited:${channelPath(place)}`;

export async function isOutdatedEdit(edit: Message, { store }: Needs<"store">): Promise<boolean> {
  const edits = (await store.values.get<Edits>(keyOf(edit))) ?? [];
  return edits.some(([id, at]) => id === edit.id && at > (edit.editedAt ?? Infinity));
}

/** Nothing is noted of a message that we can hold no words of. */
export async function noteEdit(
  message: Message,
  room: Room | undefined,
  { store, memory }: Needs<"store" | "memory">,
): Promise<void> {
  const { id, place, editedAt } = message;
  if (editedAt === undefined) return;
  if (!room && !(await store.values.get(handledKey(message))) && (await memory.list(place)).length === 0)
    return;
  await store.values.update<Edits>(keyOf(message), (edits = []) => {
    const at = Math.max(editedAt, new Map(edits).get(id) ?? 0);
    const newest: Edits = [...edits.filter(([other]) => other !== id), [id, at]];
    return newest.slice(-MOST_EDITS);
  });
}
