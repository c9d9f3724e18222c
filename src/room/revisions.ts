import { channelPath, type Place } from "../base/place.ts";
import type { Catalog } from "../cast/cast.ts";
import { type Ending, type Room, unaskedEnding } from "../log/room.ts";
import { roomKey } from "../log/rooms.ts";
import { addressOf, isAside } from "./addressing.ts";
import { editEntry, eraseEntries, eraseThread, type ErasureParts } from "./erasure.ts";
import { eventId } from "./intake.ts";
import type { Message } from "./platform.ts";
import { intakeLock } from "./thread-keys.ts";

/** An edit changes what personas hear from now on, and starts no round. */
export async function takeEdit(
  parts: ErasureParts,
  room: Room,
  edit: Message,
  catalog: Catalog,
): Promise<undefined> {
  const entry = room.messages.get(edit.id);
  if (entry?.type !== "heard") return;
  if (isAside(edit.text)) {
    await eraseEntries(parts, room, [entry]);
    return;
  }
  const { text } = addressOf(edit, catalog);
  const attachments = entry.attachments?.filter((file) =>
    edit.uploads.some(({ name }) => name === ((file.kind === "text" && file.sentAs) || file.name)),
  );
  if (text !== entry.text || attachments?.length !== entry.attachments?.length)
    await editEntry(parts, room, { ...entry, text, attachments });
}

/** A person's message or a persona's post, whoever deleted it. */
export async function takeDeletion(parts: ErasureParts, room: Room, id: string): Promise<undefined> {
  const entry = room.messages.get(id);
  if (entry && entry.type !== "obeyed") {
    await eraseEntries(parts, room, [entry]);
    return;
  }
  // The deletion may have overtaken its message, which is now refused as a repeat.
  if (room.status !== "ended") await parts.rooms.append(room.key, [{ type: "erased" }], { id: eventId(id) });
}

export async function takeClosing(
  parts: ErasureParts,
  place: Place,
  reason: "archived" | "deleted",
): Promise<void> {
  const { store, rooms } = parts;
  for (const key of place.thread
    ? [roomKey(place)]
    : await store.lists.names(`room:${channelPath(place)}/`)) {
    const found = await rooms.read(key);
    if (!found) continue;
    await store.lock(intakeLock(found.place), async () => {
      const room = (await rooms.read(key)) ?? found;
      if (reason === "deleted") return eraseThread(parts, room);
      // Nothing can be posted in an archived channel, while a post reopens an archived thread.
      const value: Ending = place.thread ? unaskedEnding(room) : "silent";
      if (room.status === "open")
        await rooms.append(key, [{ type: "signal", name: "end", value }], { wake: true });
    });
  }
}
