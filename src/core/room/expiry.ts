import { forgetCopies } from "../erasure/copies.ts";
import type { Room } from "../log/room.ts";
import type { Uses } from "./parts.ts";
import { intakeLock, openMark } from "./thread-keys.ts";

export async function dropTranscript({ store, rooms }: Uses<"store" | "rooms">, room: Room): Promise<void> {
  await store.oweScrub();
  await forgetCopies(store, room.place);
  await rooms.drop(room.key);
  await store.values.delete(openMark(room.place));
  await store.scrub();
}

/** Drops an ended room's transcript if its time has come, and otherwise resolves to that time. */
export function expireRoom(
  parts: Uses<"store" | "rooms" | "lifetimes" | "platformAt">,
  { key, place }: Room,
): Promise<number | undefined> {
  return parts.store.lock(intakeLock(place), async () => {
    const room = await parts.rooms.read(key);
    if (room?.status !== "ended") return undefined;
    await parts.store.values.delete(openMark(place));
    // A guest has read people's own thread, which is not ours to keep.
    const isGuest = room.opened.origin === "guest";
    const expiry = isGuest ? 0 : room.activeAt + parts.lifetimes.transcriptMs;
    if (expiry > Date.now()) return expiry;
    if (!isGuest) await parts.platformAt(place).expire?.(place);
    await dropTranscript(parts, room);
    return undefined;
  });
}
