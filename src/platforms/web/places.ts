import type { Place } from "../../base/place.ts";
import type { Conversation } from "./wire.ts";

/** Every place is built here, so no request can name another platform's room. */
export const placeOf = ({ channel, thread }: Conversation): Place => ({
  platform: "web",
  workspace: "local",
  channel,
  ...(thread && { thread }),
});

/** A thread's first message is in the channel. */
export const placeOfMessage = ({ channel, thread }: Conversation, id: string): Place =>
  placeOf(id === thread ? { channel } : { channel, thread });

export const conversationOf = ({ channel, thread }: Conversation): Conversation => ({ channel, thread });

/** The key of a value that belongs to the web room as a whole. */
export const webKey = (kind: string): string => `web-${kind}:web/local`;

let newestId = 0;

/** Microseconds, so that ids sort by time, also across a restart. */
export function nextId(): string {
  newestId = Math.max(newestId + 1, Date.now() * 1000);
  return String(newestId);
}
