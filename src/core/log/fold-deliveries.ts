import type { Delivery, Notice } from "./entry.ts";
import type { Room } from "./room.ts";

export function applyDelivery(room: Room, delivery: Delivery): void {
  if (delivery.messageId) room.lastMessageId = delivery.messageId;
  const unposted = room.outbox.find(({ entry }) => entry.seq === delivery.of);
  if (!unposted) return;
  unposted.unsure = delivery.state === "sending";
  if (delivery.state === "sending") {
    unposted.after = room.lastMessageId;
    return;
  }
  if (delivery.messageId) {
    room.messages.set(delivery.messageId, unposted.entry);
    // The next post's intent can be logged first, and the search for it must not find this one.
    for (const next of room.outbox) if (next.unsure) next.after = delivery.messageId;
  }
  const { entry } = unposted;
  if (entry.type === "notice" && delivery.messageId && isLivePart(entry, delivery))
    room.live.set(entry.seq, { entry, messageId: delivery.messageId });
  if (delivery.link && !room.links.has(delivery.of)) room.links.set(delivery.of, delivery.link);
  if (delivery.state === "sent" || !unposted.stopped) unposted.part = delivery.part + 1;
  if (delivery.last || unposted.stopped) dropFromOutbox(room, delivery.of);
}

function isLivePart({ live, buttons = [] }: Notice, { part, last, hasButtons }: Delivery): boolean {
  if (!live) return hasButtons === true && buttons.some(({ whileOpen }) => whileOpen);
  // An opener or a failure that took several posts stays as it is.
  return last === true && (part === 0 || live.kind === "format");
}

/** A post of which no part went out leaves the talk too. */
export function dropFromOutbox(room: Room, seq: number): void {
  const [dropped] = room.outbox.splice(
    room.outbox.findIndex(({ entry }) => entry.seq === seq),
    1,
  );
  if (dropped?.part === 0) room.talk = room.talk.filter((line) => line.seq !== seq);
}
