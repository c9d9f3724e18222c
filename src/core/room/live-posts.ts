import { setTimeout as sleep } from "node:timers/promises";
import { sha256 } from "../../base/digest.ts";
import { paragraphs } from "../../base/wording.ts";
import { reopenButton, roomButtons } from "../format/buttons.ts";
import type { Footer } from "../format/format.ts";
import type { LivePost, Room } from "../log/room.ts";
import type { Activity } from "./activity.ts";
import { retryOf, tryAgainButton } from "./failures.ts";
import { t } from "./lines.ts";
import type { Uses } from "./parts.ts";
import { formatOf } from "./plan.ts";
import { DeliveryError, type Platform } from "./platform.ts";
import { isPassing } from "./post-sender.ts";
import { postsOf, textsOf } from "./posts.ts";
import { withTopic } from "./with-topic.ts";

// What a live post shows is worked out from the room each time, and only its digest is logged.
// So a restart catches up, and words that the log has lost cannot come back.

interface DueUpdate {
  post: LivePost;
  words: string;
  footer: Footer;
  digest: string;
}

function openerFooter(
  parts: Uses<"formats" | "traitsAt">,
  room: Room,
  { entry }: LivePost,
  isAtWork: boolean,
): Footer {
  if (entry.seq < room.opened.seq) return { last: true };
  // A terminal would print the whole opener again.
  if (parts.traitsAt(room.place).inShell) return {};
  const first = [...room.live.values()].find(
    (post) => post.entry.live?.kind === "opener" && post.entry.seq > room.opened.seq,
  );
  const lines = first?.entry === entry ? formatOf(parts, room).openerLines?.(room) : undefined;
  return { lines, ...(entry.buttons && stateOf(parts, room, isAtWork)) };
}

function stateOf(parts: Uses<"formats">, room: Room, isAtWork: boolean): Footer {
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
    buttons: roomButtons({ isConversation, hasTalk: talk.length > 0, halted, isAtWork }),
  };
}

function failureFooter(parts: Uses<"formats">, room: Room, failure: number): Footer {
  const retry = retryOf(room, formatOf(parts, room), failure);
  if (retry === "asked") return { text: t("state.askedAgain"), last: true };
  if (retry === "too-late") return { last: true };
  return retry === "not-now" ? {} : { buttons: [tryAgainButton(failure)] };
}

function formatFooter(
  parts: Uses<"formats" | "traitsAt">,
  room: Room,
  { entry }: LivePost,
  name: string,
): Footer {
  if (parts.traitsAt(room.place).inShell) return { buttons: entry.buttons };
  return (entry.seq > room.since && formatOf(parts, room).footerOf?.(room, name)) || { last: true };
}

const withoutOpenOnly = (footer: Footer): Footer => ({
  ...footer,
  buttons: footer.buttons?.filter(({ whileOpen }) => !whileOpen),
});

/** A post that only has buttons to lose is changed once. They do not come back, so a reopening costs no updates. */
function plainFooter(room: Room, { entry: { seq, buttons } }: LivePost): Footer {
  const isOver = room.status !== "open" || seq < room.opened.seq;
  return isOver ? withoutOpenOnly({ buttons, last: true }) : { buttons };
}

function ownWords(room: Room, { entry: { text, live }, messageId }: LivePost): string {
  const topic = live?.kind === "opener" && live.echoes ? room.messages.get(messageId) : undefined;
  if (topic?.type !== "heard") return text;
  return withTopic(text, topic.author, topic.text || (topic.attachments?.[0]?.name ?? ""));
}

const digestOf = (words: string, { lines = [], text = "", buttons = [] }: Footer): string =>
  sha256(JSON.stringify([words, lines, text, buttons])).slice(0, 8);

function footerOf(
  parts: Uses<"formats" | "traitsAt">,
  room: Room,
  post: LivePost,
  isAtWork: boolean,
): Footer {
  const { live } = post.entry;
  if (!live) return plainFooter(room, post);
  if (live.kind === "opener") return openerFooter(parts, room, post, isAtWork);
  if (live.kind === "failure") return failureFooter(parts, room, live.failure);
  const footer = formatFooter(parts, room, post, live.name);
  return room.status === "open" ? footer : withoutOpenOnly(footer);
}

/** The first live post that does not show what it should. */
export function dueUpdate(
  parts: Uses<"formats" | "traitsAt">,
  room: Room,
  activity: Activity,
): DueUpdate | undefined {
  for (const post of room.live.values()) {
    const words = ownWords(room, post);
    const shown = post.shown ?? digestOf(words, { buttons: post.entry.buttons });
    const fitting = (activity === "between" ? [false, true] : [activity === "at-work"]).map((isAtWork) => {
      const footer = footerOf(parts, room, post, isAtWork);
      return { post, words, footer, digest: digestOf(words, footer) };
    });
    if (fitting.every(({ digest }) => digest !== shown)) return fitting[0];
  }
  return undefined;
}

function textThatFits(platform: Platform, words: string, { lines = [], text }: Footer): string {
  for (let count = lines.length; ; count--) {
    const whole = paragraphs(words, lines.slice(0, count).join("\n"), text);
    const [first, overflow] = postsOf(platform, "update", { text: whole });
    if (!overflow || count === 0) return first?.text ?? words;
  }
}

/** Makes one update. Throws if the platform is out of reach; a post that it refuses to change is left alone for good. */
export async function updateLivePost(
  parts: Uses<"rooms" | "platformAt" | "telemetry">,
  room: Room,
  { post, words, footer, digest }: DueUpdate,
  closing: AbortSignal,
): Promise<void> {
  const { rooms, telemetry } = parts;
  const { key } = room;
  const of = post.entry.seq;
  if (post.shown !== "") {
    // Logged first, so that after a crash we do not trust the digest from before. The room is then read afresh.
    await rooms.append(key, [{ type: "updated", of }]);
    return;
  }
  const platform = parts.platformAt(room.place);
  // Of a format's words that took several posts, the last has the buttons and is the one that changes.
  const { kind = "format" } = post.entry.live ?? {};
  const own = kind === "format" ? (textsOf(platform, words).at(-1) ?? "") : words;
  const text = textThatFits(platform, own, footer);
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
