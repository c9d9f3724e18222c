import { ChannelType, Routes, SnowflakeUtil } from "discord.js";
import type { APIMessage, APIThreadChannel } from "discord.js";
import type { Place } from "../../base/place.ts";
import type { HistoryRange, LinkedMessage, Message } from "../../core/room/platform.ts";
import { byAge } from "./api.ts";
import { failWith, unlessUnknown } from "./failures.ts";
import { askForPermissions } from "./permissions.ts";
import { isTalk, readMessage } from "./read-message.ts";
import { isDirect, linkTo, placeOf, type Session, targetOf } from "./session.ts";

const PAGE = 100;
export const unreadable = (error: unknown): never =>
  failWith(askForPermissions(["ViewChannel", "ReadMessageHistory"]))(error);

interface ThreadList {
  threads: APIThreadChannel[];
  has_more?: boolean;
}

/** One page, oldest first. */
export async function latestMessages(
  session: Session,
  channel: string,
  after?: string,
): Promise<APIMessage[]> {
  const query = new URLSearchParams({ limit: String(PAGE), ...(after && { after }) });
  const page = await session.client.rest.get(Routes.channelMessages(channel), { query }).catch(unreadable);
  return (page as APIMessage[]).sort(byAge);
}

export async function messagesAfter(session: Session, channel: string, after: string): Promise<APIMessage[]> {
  const messages: APIMessage[] = [];
  for (;;) {
    const page = await latestMessages(session, channel, messages.at(-1)?.id ?? after);
    messages.push(...page);
    if (page.length < PAGE) return messages;
  }
}

export async function readHistory(
  session: Session,
  place: Place,
  { afterId = "0", since = 0, withPersonas }: HistoryRange = {},
): Promise<Message[]> {
  // An id starts with its time, so a time can stand for one.
  const sinceId = ((BigInt(Math.floor(since)) - SnowflakeUtil.epoch) << 22n) - 1n;
  const after = sinceId > BigInt(afterId) ? String(sinceId) : afterId;
  const places =
    place.thread || isDirect(place)
      ? [place]
      : [place, ...(await publicThreads(session, place, after).catch(unreadable))];

  const messages = await firstMessage(session, place, after).catch(unreadable);
  for (const source of places) {
    const page = await messagesAfter(session, targetOf(source), after);
    for (const message of await readAll(session, source, page, withPersonas)) messages.push(message);
  }
  return messages.sort(byAge);
}

export async function findMessage(
  session: Session,
  place: Place,
  id: string,
): Promise<Message | "ours" | undefined> {
  const { thread, ...parent } = place;
  // A thread's first message is in the parent, except in a forum.
  for (const holder of thread === id ? [parent, place] : [place]) {
    const found = await session.client.rest
      .get(Routes.channelMessage(targetOf(holder), id))
      .catch(unlessUnknown)
      .catch(unreadable);
    if (found) return (await readAll(session, holder, [found as APIMessage]))[0] ?? "ours";
  }
  return undefined;
}

const MESSAGE_LINK = /^https:\/\/(?:\w+\.)?discord(?:app)?\.com\/channels\/(\d+|@me)\/(\d+)(?:\/(\d+))?/;

/** A link with no message in it is a thread's, whose first message has the thread's id. */
export async function messageAt(
  session: Session,
  link: string,
  from: Place,
): Promise<LinkedMessage | undefined> {
  const [, guild, channel, id = channel] = MESSAGE_LINK.exec(link) ?? [];
  if (!channel || !id) return undefined;
  if (channel === from.thread) return { id, place: from };
  if (guild !== from.workspace) return { id };
  try {
    const place = await session.locate(guild, channel);
    if (place.thread) return { id, place };
    // A message's id is its thread's too, so a link could give that of a private thread or another channel.
    const own = await session.locate(guild, id).catch(unlessUnknown);
    return { id, place: own && !own.thread ? undefined : (own ?? place) };
  } catch {
    return { id };
  }
}

/** The message that a thread grew from stays in the parent. A forum post or a private thread has none there. */
async function firstMessage(session: Session, place: Place, after: string): Promise<Message[]> {
  const { thread, ...parent } = place;
  if (!thread || place.privacy || BigInt(thread) <= BigInt(after)) return [];
  const channel = await session.client.channels.fetch(place.channel, { allowUnknownGuild: true });
  if (channel?.isThreadOnly()) return [];
  const first = await session.client.rest
    .get(Routes.channelMessage(place.channel, thread))
    .catch(unlessUnknown);
  const read = await readAll(session, place, first ? [first as APIMessage] : []);
  return read.map((message) => ({ ...message, link: linkTo(parent, thread) }));
}

/** History carries no nicknames or roles, so they are looked up, once for each person. */
function readAll(
  session: Session,
  place: Place,
  messages: APIMessage[],
  withPersonas = false,
): Promise<Message[]> {
  const memberOf = async (id: string) => (isDirect(place) ? undefined : session.member(place.workspace, id));
  return Promise.all(
    messages
      .filter(
        (message) =>
          isTalk(session, message) || (withPersonas && message.webhook_id && session.isOurs(message)),
      )
      .map(async (message) => {
        const member = message.webhook_id ? undefined : await memberOf(message.author.id);
        const mentions = await Promise.all(
          message.mentions.map(async (user) => ({ ...user, member: await memberOf(user.id) })),
        );
        return readMessage(session, place, { ...message, member, mentions });
      }),
  );
}

async function publicThreads(session: Session, place: Place, after: string): Promise<Place[]> {
  const { rest } = session.client;
  const { threads } = (await rest.get(Routes.guildActiveThreads(place.workspace))) as ThreadList;
  // Archived threads come newest first, and one archived before `after` has no later message.
  for (let before: string | undefined, more = true; more;) {
    const query = new URLSearchParams({ limit: String(PAGE), ...(before && { before }) });
    const page = (await rest.get(Routes.channelThreads(place.channel, "public"), { query })) as ThreadList;
    threads.push(...page.threads);
    before = page.threads.at(-1)?.thread_metadata?.archive_timestamp;
    more = page.has_more === true && Date.parse(before ?? "") >= SnowflakeUtil.timestampFrom(after);
  }
  return threads
    .filter((thread) => thread.parent_id === place.channel && thread.type !== ChannelType.PrivateThread)
    .filter((thread) => !thread.last_message_id || BigInt(thread.last_message_id) > BigInt(after))
    .map((thread) => placeOf(place.workspace, thread));
}
