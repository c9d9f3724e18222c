import { setTimeout as sleep } from "node:timers/promises";
import { sha256 } from "../../base/digest.ts";
import { paragraphs } from "../../base/wording.ts";
import { reopenButton, roomButtons } from "../format/buttons.ts";
import type { Button } from "../log/entry.ts";
import type { LivePost, Room } from "../log/room.ts";
import { retryOf } from "./failures.ts";
import { t } from "./lines.ts";
import type { Uses } from "./parts.ts";
import { formatOf } from "./plan.ts";
import { DeliveryError } from "./platform.ts";
import { isPassing } from "./post-sender.ts";
import { postsOf } from "./posts.ts";
import { withTopic } from "./with-topic.ts";

// What a live post shows is worked out from the room each time, and only its digest is logged.
// So a restart catches up, and words that the log has lost cannot come back.

/** What goes under a post's own words. */
interface Footer {
  text?: string;
  buttons?: Button[];
  /** It will not change again. */
  last?: boolean;
}

interface DueUpdate {
  post: LivePost;
  words: string;
  footer: Footer;
  digest: string;
}

function openerFooter(parts: Uses<"formats">, room: Room, { entry }: LivePost): Footer {
  if (entry.seq < room.opened.seq) return { last: true };
  if (!entry.buttons) return {};
  if (room.status !== "open") {
    const name = room.ending?.by?.name;
    const text = name ? t("state.endedBy", { name }) : t("state.ended");
    return { text, buttons: room.status === "ended" ? [reopenButton()] : [] };
  }
  const { halted, talk, signals, stoppedAt } = room;
  const name = halted ? signals.findLast(({ seq }) => seq === stoppedAt)?.by?.name : undefined;
  const { isConversation = false } = formatOf(parts, room);
  return {
    text: name && t("state.stoppedBy", { name }),
    buttons: roomButtons({ isConversation, hasTalk: talk.length > 0, halted }),
  };
}

function failureFooter(room: Room, { entry }: LivePost, failure: number): Footer {
  const retry = retryOf(room, failure);
  if (retry === "asked") return { text: t("state.askedAgain"), last: true };
  return retry === "too-late" ? { last: true } : { buttons: entry.buttons };
}

function ownWords(room: Room, { entry: { text, live }, messageId }: LivePost): string {
  const topic = live?.kind === "opener" && live.echoes ? room.messages.get(messageId) : undefined;
  if (topic?.type !== "heard") return text;
  return withTopic(text, topic.author, topic.text || (topic.attachments?.[0]?.name ?? ""));
}

const digestOf = (words: string, { text = "", buttons = [] }: Footer): string =>
  sha256(JSON.stringify([words, text, buttons])).slice(0, 8);

/** The first live post that does not show what it should. */
export function dueUpdate(parts: Uses<"formats">, room: Room): DueUpdate | undefined {
  for (const post of room.live.values()) {
    const { live, buttons } = post.entry;
    const footer =
      live?.kind === "failure" ? failureFooter(room, post, live.failure) : openerFooter(parts, room, post);
    const words = ownWords(room, post);
    const digest = digestOf(words, footer);
    if (digest !== (post.shown ?? digestOf(words, { buttons }))) return { post, words, footer, digest };
  }
  return undefined;
}

/** Makes one update. Throws if the platform is out of reach; a post that it refuses to change is left alone for good. */
export async function updateLivePost(
  parts: Uses<"rooms" | "formats" | "platformAt" | "telemetry">,
  key: string,
  closing: AbortSignal,
): Promise<void> {
  const { rooms, telemetry } = parts;
  const room = await rooms.read(key);
  const due = room && dueUpdate(parts, room);
  if (!room || !due) return;
  const { post, words, footer, digest } = due;
  const of = post.entry.seq;
  if (post.shown !== "") {
    // Logged first, so that after a crash we do not trust the digest from before. The room is then read afresh.
    await rooms.append(key, [{ type: "updated", of }]);
    return;
  }
  const platform = parts.platformAt(room.place);
  const fitted = (text: string): string[] => postsOf(platform, key, { text }).map((part) => part.text);
  const whole = fitted(paragraphs(words, footer.text));
  const [text = ""] = whole.length > 1 ? fitted(words) : whole;
  let { last } = footer;
  try {
    await platform.update(room.place, post.messageId, { text, buttons: footer.buttons });
  } catch (error) {
    if (!(error instanceof DeliveryError)) throw error;
    if (isPassing(error)) {
      await sleep(error.retryAfterMs, undefined, { signal: closing });
      throw error;
    }
    telemetry.log.warn({ room: key, failure: error.kind, reason: error.message }, "update refused");
    last = true;
  }
  await rooms.append(key, [{ type: "updated", of, digest, last }]);
}
