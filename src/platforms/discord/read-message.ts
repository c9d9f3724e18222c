import { type APIMessage, type APIUser, MessageType } from "discord.js";
import type { Person, Place } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { HOST_NAME } from "../../core/log/room.ts";
import type { Message } from "../../core/room/platform.ts";
import { copyOf } from "../../material/copies.ts";
import type { Upload } from "../../material/upload.ts";
import { wordsIn } from "./content.ts";
import { t } from "./lines.ts";
import { LITERAL } from "./markup.ts";
import { isPluralKitCommandOrAnswer, isRepost, repostAuthor, repostReplyTo } from "./pluralkit.ts";
import { linkTo, type Session } from "./session.ts";
import { uploadOf } from "./uploads.ts";

interface Member {
  nick?: string | null;
  roles?: string[];
}

export type Mentioned = APIUser & { member?: Member };
export type WireMessage = APIMessage & { member?: Member; mentions: Mentioned[] };

const SPOKEN = [
  MessageType.Default,
  MessageType.Reply,
  MessageType.ChatInputCommand,
  MessageType.ContextMenuCommand,
];
const TAG = new RegExp(`${LITERAL.source}|<(@[!&]?|#|t:|a?:\\w{1,32}:)(\\d{1,20})(?::\\w)?>`, "g");

export function personOf(user: APIUser, member?: Member): Person {
  return {
    id: user.id,
    name: member?.nick ?? user.global_name ?? user.username,
    ...(user.bot && { bot: true }),
    ...(member?.roles && { roles: member.roles }),
  };
}

/** False for our own posts, Discord's notices, and commands to PluralKit with its answers. */
export const isTalk = (session: Session, message: APIMessage): boolean =>
  SPOKEN.includes(message.type) && !session.isOurs(message) && !isPluralKitCommandOrAnswer(message);

export function readMessage(session: Session, place: Place, message: WireMessage): Message {
  const author = authorOf(message);
  const answered = message.referenced_message;
  const mentions = [
    ...message.mentions
      .filter((user) => user.id !== session.identity.userId && user.id !== answered?.webhook_id)
      .map((user: Mentioned) => personOf(user, user.member).name),
    ...teamsIn(session, place, message),
    ...(answered && !session.isOurs(answered) ? repliedName(message, answered) : []),
  ];
  const replyTo =
    message.type === MessageType.Reply ? message.message_reference?.message_id : repostReplyTo(message);
  return {
    id: message.id,
    place,
    author,
    at: Date.parse(message.timestamp),
    text: readText(session, place, wordsIn(message, author.bot), message.mentions),
    mentions: [...new Set(mentions)],
    ...mentionedIn(message.mentions),
    uploads: [...filesIn(session, message), ...forwardedIn(session, place, message)],
    ...(message.type === MessageType.Reply && { answered: answeredBy(session, place, message) }),
    ...(replyTo && { replyTo }),
    ...(message.edited_timestamp && { edited: true, editedAt: Date.parse(message.edited_timestamp) }),
    link: linkTo(place, message.id),
  };
}

export function mentionedIn(users: Mentioned[]): Pick<Message, "mentioned"> {
  const mentioned = users.filter(({ bot }) => !bot).map((user) => personOf(user, user.member));
  return mentioned.length > 0 ? { mentioned } : {};
}

function authorOf(message: WireMessage): Person {
  if (isRepost(message)) return repostAuthor(message);
  return { ...personOf(message.author, message.member), ...(message.webhook_id && { bot: true }) };
}

/** Roles of people. A persona's role is told apart by having no permissions. */
function teamsIn(session: Session, place: Place, message: APIMessage): string[] {
  const roles = session.client.guilds.cache.get(place.workspace)?.roles.cache;
  return message.mention_roles.flatMap((id) => {
    const role = roles?.get(id);
    return role && !role.tags?.botId && role.permissions.bitfield !== 0n ? role.name : [];
  });
}

/** A reply that pings is among the mentions already, under the person's nickname. */
function repliedName(reply: APIMessage, answered: APIMessage): string[] {
  const person = authorOf(answered);
  return person.bot || reply.mentions.some((user) => user.id === person.id) ? [] : [person.name];
}

const filesIn = (session: Session, { attachments }: Pick<APIMessage, "attachments">): Upload[] =>
  attachments.map((file) => uploadOf(file, session.options.apiUrl));

/** A forward does not say who wrote the message, so its embeds may be all that it has. */
function forwardedIn(session: Session, place: Place, message: APIMessage): Upload[] {
  const { guild_id: guild, channel_id: channel, message_id: id } = message.message_reference ?? {};
  return (message.message_snapshots ?? []).flatMap(({ message: snapshot }) =>
    copyOf({
      id,
      place: channel ? session.knownPlace(guild, channel) : undefined,
      text: readText(session, place, wordsIn(snapshot, true), snapshot.mentions ?? []),
      uploads: filesIn(session, snapshot),
    }),
  );
}

function answeredBy(session: Session, place: Place, { referenced_message: answered }: APIMessage): Upload[] {
  if (!answered)
    return [{ name: t("answered"), size: 0, read: () => Promise.reject(new Problem(t("answeredGone"))) }];
  // Discord leaves out what that message answers in its turn.
  return copyOf(readMessage(session, place, { ...answered, type: MessageType.Default }));
}

/** Puts what a reader sees in place of Discord's tags. */
export function readText(session: Session, place: Place, text: string, users: Mentioned[]): string {
  const { userId } = session.identity;
  const guild = session.client.guilds.cache.get(place.workspace);
  return text.replace(TAG, (match, kind: string | undefined, id: string) => {
    if (!kind) return match;
    if (kind === "#") return `#${guild?.channels.cache.get(id)?.name ?? t("unknownChannel")}`;
    if (kind === "t:") return new Date(Number(id) * 1000).toJSON() ?? match;
    if (kind.endsWith(":")) return kind.replace(/^a/, "");
    if (kind === "@&") {
      // Discord completes the bot's name to its role as readily as to the bot.
      const role = guild?.roles.cache.get(id);
      return `@${role?.tags?.botId === userId ? HOST_NAME : (role?.name ?? t("unknownRole"))}`;
    }
    if (id === userId) return `@${HOST_NAME}`;
    const user = users.find((mentioned) => mentioned.id === id);
    return `@${user ? personOf(user, user.member).name : t("unknownPerson")}`;
  });
}
