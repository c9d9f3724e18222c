import { channelPath, type Place } from "../base/place.ts";
import type { NewEntry } from "../core/log/entry.ts";
import type { Room } from "../core/log/room.ts";
import type { Store } from "../store/store.ts";

/** Held while words are erased in a channel, and while anything made from a room's talk is stored outside its log. */
export const erasureLock = (place: Place): string => `erasure:${channelPath(place)}`;

/**
 * Stores what was made from a room as it stood at `room.seq`. If something was edited or erased since, it does
 * nothing: the step is then run again.
 */
export function unlessRevised<T>(
  store: Store,
  room: Pick<Room, "key" | "place" | "seq">,
  save: () => Promise<T>,
): Promise<T | undefined> {
  return store.lock(erasureLock(room.place), async () => {
    const [last, ...later] = await store.lists.read<NewEntry>(room.key, { after: room.seq - 1 });
    return last && !later.some(({ value }) => value.type === "revised") ? save() : undefined;
  });
}
