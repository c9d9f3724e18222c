import { lastByKey } from "../../base/lists.ts";
import type { Place } from "../../base/place.ts";
import { MINUTE_MS } from "../../base/time.ts";
import { isAside } from "../../core/room/addressing.ts";
import { noneIfGone } from "../../core/room/linked-message.ts";
import type { Message, Platform } from "../../core/room/platform.ts";
import { copyOf } from "../../material/copies.ts";
import type { Upload } from "../../material/upload.ts";
import type { Agreement } from "./agreement.ts";

const MOST_AROUND = 16;
/** At the top of a channel, this many on each side belong to the talk, if they came this close to it. */
const NEIGHBOURS = 4;
const NEAR_MS = 60 * MINUTE_MS;

const isPublicTalk = ({ author, text, place }: Message): boolean =>
  !author.bot && text !== "" && !isAside(text) && !place.privacy;

/** What people wrote in the channel and its public threads, but for the party's own. */
export async function talkSince(
  platform: Platform,
  place: Place,
  since: number,
  ownThreads: (string | undefined)[],
): Promise<Message[]> {
  const messages = await platform.history(place, { since });
  return messages
    .filter(isPublicTalk)
    .filter(({ place: { thread } }) => !thread || !ownThreads.includes(thread));
}

/** The words that led to an agreement and followed it, as copies that go when their message does. */
export async function talkAround(
  platform: Platform,
  place: Place,
  { messageId, thread }: Agreement,
  recent: Message[],
): Promise<Upload[]> {
  // The thread may have begun before the time that was read.
  const inThread = thread ? await platform.history({ ...place, thread }).catch(noneIfGone) : [];
  const all = [...inThread.filter(isPublicTalk), ...neighboursOf(messageId ?? thread, recent)];
  const at = all.find(({ id }) => id === messageId)?.at ?? Date.now();
  return lastByKey(all, ({ id }) => id)
    .sort((a, b) => Math.abs(a.at - at) - Math.abs(b.at - at))
    .slice(0, MOST_AROUND)
    .sort((a, b) => a.at - b.at)
    .flatMap((message) => copyOf({ ...message, uploads: [] }));
}

function neighboursOf(id: string | undefined, messages: Message[]): Message[] {
  const top = messages.filter((message) => (message.place.thread ?? message.id) === message.id);
  const index = top.findIndex((message) => message.id === id);
  const own = top[index];
  if (!own) return [];
  return top
    .slice(Math.max(0, index - NEIGHBOURS), index + NEIGHBOURS + 1)
    .filter(({ at }) => Math.abs(at - own.at) <= NEAR_MS);
}
