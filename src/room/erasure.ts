import type { Entry, Heard, Logged } from "../log/entry.ts";
import { foldRoom } from "../log/fold.ts";
import type { Room } from "../log/room.ts";
import type { Uses } from "./parts.ts";
import { dropTranscript } from "./retirement.ts";

export type ErasureParts = Uses<"store" | "rooms" | "memory" | "records">;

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
