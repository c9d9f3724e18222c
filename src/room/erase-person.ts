import { isDeepStrictEqual } from "node:util";
import type { Entry } from "../log/entry.ts";
import type { Room } from "../log/room.ts";
import { eraseEntries, type ErasureParts } from "./erasure.ts";
import { intakeLock } from "./thread-keys.ts";
import { type Known, Traces } from "./traces.ts";

/**
 * Erases what a person said and did in a thread, and every post of ours that quotes them. Their name goes
 * from the rest of ours; other people's messages stay as they wrote them. Resolves to whether they were there.
 */
export async function erasePersonFromRoom(
  parts: ErasureParts,
  key: string,
  id: string,
  known: Known,
): Promise<boolean> {
  const { rooms, store } = parts;
  const room = await rooms.read(key);
  if (!room) return false;
  return store.lock(intakeLock(room.place), async () => {
    const log = await rooms.entries(key);
    const traces = new Traces(id, log, known);
    if (!traces.tookPart && known.remembered.length === 0) return false;
    const going = new Set(log.filter((entry) => isTheirs(entry, traces)));
    const changed = log.flatMap((entry) => {
      const left = going.has(entry) ? entry : without(entry, traces);
      return isDeepStrictEqual(left, entry) ? [] : [left];
    });
    if (traces.tookPart) await eraseFromMemory(parts, room, traces);
    if (changed.length > 0) await rooms.revise(key, changed);
    // Their messages go last: after a crash, those still say what to look for.
    await eraseEntries(parts, room, [...going]);
    return traces.tookPart;
  });
}

function isTheirs(entry: Entry, traces: Traces): boolean {
  switch (entry.type) {
    case "heard":
      return entry.author.id === traces.id;
    case "signal":
      // A vote or a card is theirs. `stop`, `next` and `end` stay, or the room would start up again.
      return entry.by?.id === traces.id && entry.value !== undefined && entry.name !== "end";
    case "said":
    case "notice":
      return [entry, ...(entry.documents ?? [])].some(({ text }) => traces.echoedIn(text));
    default:
      return false;
  }
}

function without(entry: Entry, traces: Traces): Entry {
  const left = entry.type === "heard" ? entry : traces.anonymous(entry);
  if (left.type === "summary") return { ...left, text: traces.struck(left.text) };
  if (left.type === "said" || left.type === "notice") {
    const { text, documents } = left;
    return { ...left, text: traces.struck(text), ...(documents && { documents: traces.struck(documents) }) };
  }
  // A server that refuses a request may quote it.
  if (left.type === "result" && traces.echoedIn(left.failure ?? ""))
    return { ...left, failure: "It failed." };
  if (left.type !== "result" || left.value === undefined) return left;
  // The step stays done, so that it is not paid for again.
  const quotes = traces.echoedIn(JSON.stringify(left.value).replace(/\\[nrt]/g, " "));
  return { ...left, value: quotes ? undefined : traces.struck(left.value) };
}

/** A party may have noted something about them from its own talk alone. */
async function eraseFromMemory({ memory }: ErasureParts, room: Room, traces: Traces): Promise<void> {
  for (const { id, text, source, people } of await memory.list(room.place)) {
    if (source?.room !== room.key || people?.length) continue;
    if (traces.struck(text) !== text) await memory.amend(room.place, id, { text: traces.struck(text) });
  }
}
