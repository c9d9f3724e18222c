import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Person } from "../../base/place.ts";
import { type Delivery, type Heard, type Logged, type NewEntry, notice } from "../log/entry.ts";
import { isHeard, type Room, type Unposted } from "../log/room.ts";
import { END } from "../log/signals.ts";
import type { Uses } from "./parts.ts";
import { DeliveryError } from "./platform.ts";
import { isPassing } from "./post-sender.ts";
import { postsOf } from "./posts.ts";

type OutboxParts = Uses<"rooms" | "postSender" | "platformAt" | "telemetry">;

/** A worker that has just died or lost the room may have left a post on its way, which must land before we look. */
const LANDING_MS = 2_000;

/**
 * Posts whatever the log holds that is not yet posted, in order. Throws if the platform stays out of reach.
 * `closing` ends any wait, and `leaving` calls off every post that has not left.
 */
export async function emptyOutbox(
  parts: OutboxParts,
  lastRead: Room,
  closing: AbortSignal,
  leaving: AbortSignal,
): Promise<void> {
  const signal = AbortSignal.any([closing, leaving]);
  let room: Room | undefined = lastRead;
  let sent: Sent | undefined;
  try {
    while (room && !leaving.aborted) {
      const next = nextAfter(sent, room);
      if (!next) return;
      const landing = next.unsure ? Math.min(room.at + LANDING_MS - Date.now(), LANDING_MS) : 0;
      const unposted = { ...next };
      if (landing > 0) await sleep(landing, undefined, { signal });
      const before = sent;
      sent = await postNextPart(parts, room, unposted, { signal, leaving, before });
      await before?.logged;
      // The worker reads the room next, and calls again if there is more.
      if (!nextAfter(sent, room)) return;
      room = await parts.rooms.readRecent(room.key);
    }
  } finally {
    await sent?.logged;
  }
}

/** An entry that is posted whole. That is logged while the next post is prepared, so the two share a wait for the disk. */
interface Sent {
  seq: number;
  messageId: string;
  logged: Promise<unknown>;
}

const nextAfter = (sent: Sent | undefined, room: Room | undefined): Unposted | undefined =>
  room?.outbox.find(({ entry }) => entry.seq !== sent?.seq);

async function postNextPart(
  parts: OutboxParts,
  room: Room,
  unposted: Unposted,
  { signal, leaving, before }: { signal: AbortSignal; leaving: AbortSignal; before?: Sent },
): Promise<Sent | undefined> {
  const { rooms, postSender, telemetry } = parts;
  const { entry, part } = unposted;
  const platform = parts.platformAt(room.place);
  const posts = postsOf(platform, `${room.key}/${entry.at}/${entry.seq}`, entry);
  const post = posts[part];
  const last = part >= posts.length - 1;
  const log = (state: Delivery["state"], more?: Partial<Delivery>, ...after: NewEntry[]): Promise<boolean> =>
    rooms.append(
      room.key,
      [{ type: "delivery", of: entry.seq, part, state, last, ...more }, ...after],
      // Of two workers who both think that the room is theirs, only one gets to log the intent.
      { id: state === "sending" ? `sending:${entry.seq}/${part}` : undefined },
    );
  if (!post) {
    await log("skipped");
    return undefined;
  }

  let intended = unposted.unsure;
  let wasRewritten = false;
  async function stillWanted(): Promise<boolean> {
    const now = nextAfter(before, await rooms.readRecent(room.key));
    if (now?.entry.seq !== entry.seq || now.stopped) return false;
    // Words were erased from it while it waited, so the post has to be made again.
    wasRewritten = !isDeepStrictEqual(now.entry, entry);
    if (wasRewritten) return false;
    // The intent is on disk before the post leaves, so that after a crash we look for it and do not repeat it.
    intended ||= await log("sending");
    await before?.logged;
    leaving.throwIfAborted();
    return intended;
  }

  try {
    const after = before?.messageId ?? unposted.after ?? room.lastMessageId;
    const posted = await postSender.send(platform, room.place, post, {
      unsure: unposted.unsure,
      after,
      stillWanted,
      signal,
      person: prompterOf(room, entry.seq).id,
    });
    if (posted) {
      if (entry.type === "said" && part === 0) measureReply(parts, room, entry.seq);
      const logged = log("sent", {
        messageId: posted.id,
        link: posted.link,
        hasButtons: post.buttons && true,
      });
      // It can fail before anyone waits for it.
      logged.catch(() => {});
      if (last) return { seq: entry.seq, messageId: posted.id, logged };
      await logged;
    } else if (intended && !wasRewritten) await log("skipped");
  } catch (error) {
    if (!(error instanceof DeliveryError) || isPassing(error)) throw error;
    telemetry.log.error({ room: room.key, failure: error.kind, reason: error.message }, "post refused");
    if (error.kind === "gone") {
      await log("skipped", { last: true }, END.entry(undefined, "silent"));
      return undefined;
    }
    // Words are not lost with the files that were refused.
    const sources = entry.type === "notice" ? entry.sources : undefined;
    await log("skipped", {}, ...(post.documents && post.text ? [notice(post.text, { sources })] : []));
    // If the host's plain words are refused too, there is no way left to say so.
    if (post.speaker || post.documents) {
      await rooms.append(room.key, [notice(error.message)], {
        id: `refused:${room.talk.findLast(({ type }) => type === "heard")?.seq}:${error.message}`,
      });
    }
  }
  return undefined;
}

/** Whoever last spoke or steered before the entry `seq`. */
function prompterOf(room: Room, seq: number): Person {
  const line = room.talk.findLast(
    (line): line is Logged<Heard> => line.seq < seq && isHeard(line) && !line.author.bot,
  );
  const signal = room.signals.findLast((signal) => signal.seq < seq && signal.by);
  return ((signal?.seq ?? 0) > (line?.seq ?? 0) ? signal?.by : line?.author) ?? room.opened.by;
}

/** The wait from a person's message to the first voice that answers it. */
function measureReply({ telemetry }: OutboxParts, room: Room, seq: number): void {
  const before = room.talk.findLast((line) => line.seq < seq);
  if (before?.type === "heard") telemetry.measure("reply_seconds", (Date.now() - before.at) / 1000);
}
