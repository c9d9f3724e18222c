import { z } from "zod";
import type { Person } from "../../base/place.ts";
import type { Incoming, Message } from "../../core/room/platform.ts";
import { carriedBy, substanceOf } from "./carried.ts";
import { markupOf } from "./content.ts";
import { isOurs, permalink } from "./directory.ts";
import { t } from "./lines.ts";
import { readText } from "./read-text.ts";
import { threadOf, timeOf, WireMessage } from "./wire.ts";
import type { Workspace } from "./workspace.ts";

/** The other subtypes are Slack's notices, such as someone joining. */
const SPEECH = new Set(["file_share", "thread_broadcast", "bot_message", "me_message"]);

/** Nothing for our own posts and for Slack's notices. */
export async function toMessage(
  slack: Workspace,
  channel: string,
  wire: WireMessage,
  withPersonas = false,
): Promise<Message | undefined> {
  const { directory } = slack;
  const self = await directory.self();
  const isSkipped = isOurs(wire, self) && !(withPersonas && wire.username);
  if (isSkipped || (wire.subtype && !SPEECH.has(wire.subtype))) return undefined;
  const [place, author, words, uploads] = await Promise.all([
    directory.place(channel, threadOf(wire)),
    wire.user && !wire.bot_id ? directory.person(wire.user) : otherBot(wire),
    readText(markupOf(wire), directory),
    carriedBy(slack, channel, wire),
  ]);
  const id = wire.ts;
  const link = permalink(self, place, id);
  const edit = wire.edited && { edited: true, editedAt: timeOf(wire.edited.ts ?? id) };
  return { id, place, author, at: timeOf(id), ...words, uploads, link, ...edit };
}

const otherBot = (wire: WireMessage): Person => ({
  id: wire.bot_id ?? "bot",
  name: wire.username || wire.bot_profile?.name || t("unnamedBot"),
  bot: true,
});

const Changed = z.object({
  event_ts: z.string().optional(),
  message: WireMessage,
  previous_message: WireMessage.nullish(),
});
const Deleted = z.object({ deleted_ts: z.string(), previous_message: WireMessage.partial().nullish() });

export async function fromMessageEvent(
  slack: Workspace,
  event: { channel: string; subtype?: string },
): Promise<Incoming[]> {
  const { channel, subtype } = event;
  if (subtype === "message_deleted") {
    const { deleted_ts, previous_message } = Deleted.parse(event);
    return fromDeletion(slack, channel, { ...previous_message, ts: deleted_ts });
  }
  if (subtype !== "message_changed") {
    const message = await toMessage(slack, channel, WireMessage.parse(event));
    return message ? [{ type: "message", ...message }] : [];
  }
  const { message: now, previous_message: before, event_ts } = Changed.parse(event);
  // Slack keeps a stub of a deleted message that has replies, and the thread goes on under it.
  if (now.subtype === "tombstone")
    return [{ type: "delete", place: await slack.directory.place(channel), id: now.ts }];
  // A link preview and a new reply also count as changes.
  if (before && substanceOf(before) === substanceOf(now)) return [];
  const message = await toMessage(slack, channel, now);
  if (!message) return [];
  // A message gives the time of its edit only to the second.
  return [
    { type: "edit", ...message, editedAt: Math.max(message.editedAt ?? 0, timeOf(event_ts ?? now.ts)) },
  ];
}

async function fromDeletion(slack: Workspace, channel: string, wire: WireMessage): Promise<Incoming[]> {
  const place = await slack.directory.place(channel, threadOf(wire));
  const deletion: Incoming = { type: "delete", place, id: wire.ts };
  // Our own post at the top of a channel is a room's opener, even before anyone has replied.
  const heldThread = !place.thread && (wire.thread_ts || isOurs(wire, await slack.directory.self()));
  if (!heldThread) return [deletion];
  return [deletion, { type: "closed", place: { ...place, thread: wire.ts }, reason: "deleted" }];
}
