import { type Place, threadPath } from "../base/place.ts";
import type { Entry, Heard, Logged } from "../log/entry.ts";
import { foldRoom } from "../log/fold.ts";
import type { Room } from "../log/room.ts";
import type { Store } from "../store/store.ts";
import type { Uses } from "./parts.ts";

export type ErasureParts = Uses<"store" | "rooms" | "memory" | "records">;

/** Held while a thread's events are taken in, so that they are logged one at a time and in order. */
export const intakeLock = (place: Place): string => `intake:${threadPath(place)}`;

/** Marks a thread whose room is open, for catching up after an outage. */
export const openMark = (place: Place): string => `open:${threadPath(place)}`;

export interface OpenMark {
  place: Place;
  /** The room has been listening since this time. */
  from: number;
}

export async function markOpen(store: Store, place: Place, from: number): Promise<void> {
  await store.values.update<OpenMark>(openMark(place), (known) => known ?? { place, from });
}

/** Erases entries and all that was derived from them, from the disk too. */
export const eraseEntries = (parts: ErasureParts, room: Room, entries: Entry[]): Promise<void> =>
  replaceEntries(
    parts,
    room,
    entries.map(({ seq, at }) => ({ type: "erased", seq, at })),
    "deleted",
  );

export const editEntry = (parts: ErasureParts, room: Room, edited: Logged<Heard>): Promise<void> =>
  replaceEntries(parts, room, [edited], "edited");

async function replaceEntries(
  parts: ErasureParts,
  room: Room,
  replacements: Entry[],
  how: "edited" | "deleted",
): Promise<void> {
  if (replacements.length === 0) return;
  const log = await parts.rooms.entries(room.key);
  const seqs = replacements.map(({ seq }) => seq);
  for (const sitting of roomsIn(room.key, log)) {
    const own = seqs.filter((seq) => seq >= sitting.opened.seq && seq <= sitting.seq);
    if (own.length === 0) continue;
    await parts.memory.sourcesChanged(sitting, own, how);
    if (how === "deleted") await parts.records.sourcesChanged(sitting, own);
  }
  const derived = log.flatMap((entry): Entry[] => {
    const sources = "sources" in entry ? entry.sources : undefined;
    if (!sources || !seqs.some((seq) => seq >= sources.first && seq <= sources.last)) return [];
    const { seq, at } = entry;
    // A step stays done, so that it is not paid for again.
    return [
      entry.type === "result"
        ? { type: "result", key: entry.key, lasting: entry.lasting, seq, at }
        : { type: "erased", seq, at },
    ];
  });
  // The sources go last: after a crash, the repeated event finds them and finishes the job.
  await parts.rooms.revise(room.key, [...derived, ...replacements]);
  await parts.store.scrub();
}

/** Each of the rooms that a thread has held. */
function roomsIn(key: string, log: Entry[]): Room[] {
  const starts = log.flatMap((entry, index) => (entry.type === "opened" ? index : []));
  return starts.flatMap((start, index) => foldRoom(key, log.slice(start, starts[index + 1])) ?? []);
}

/** The thread is gone, so its room ends and all that was said in it goes too. */
export async function eraseThread(parts: ErasureParts, room: Room): Promise<void> {
  const log = await parts.rooms.entries(room.key);
  await eraseEntries(
    parts,
    room,
    log.filter(({ type }) => type === "heard" || type === "said"),
  );
  await dropTranscript(parts, room);
  await parts.store.queue.wake(room.key);
}

export async function dropTranscript({ store, rooms }: Uses<"store" | "rooms">, room: Room): Promise<void> {
  await rooms.drop(room.key);
  await store.values.delete(openMark(room.place));
  await store.scrub();
}

/** Drops what a step logged just as its thread was erased, which would otherwise be kept for ever. */
export function dropStrays({ store, rooms }: Uses<"store" | "rooms">, key: string): Promise<void> {
  return store.lock(key.replace(/^room:/, "intake:"), async () => {
    if ((await rooms.read(key)) || (await rooms.entries(key)).length === 0) return;
    await rooms.drop(key);
    await store.scrub();
  });
}

/** Drops an ended room's transcript if its time has come, and otherwise resolves to that time. */
export function retireRoom(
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
