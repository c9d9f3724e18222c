import { createHash } from "node:crypto";
import {
  type APIMessage,
  DiscordAPIError,
  RESTJSONErrorCodes as Code,
  Routes,
  ThreadAutoArchiveDuration,
} from "discord.js";
import type { Place } from "../../base/place.ts";
import { shorten } from "../../base/wording.ts";
import type { Face } from "../../cast/cast.ts";
import { HOST_NAME } from "../../core/log/room.ts";
import { DeliveryError, type Post, type Posted, type Update } from "../../core/room/platform.ts";
import { compose } from "./compose.ts";
import { avatarOf, usernameOf } from "./faces.ts";
import { failWith, hasCode } from "./failures.ts";
import { latestMessages, messagesAfter } from "./history.ts";
import { t } from "./lines.ts";
import { askForPermissions, type Permission } from "./permissions.ts";
import { isDirect, linkTo, type Session, targetOf } from "./session.ts";

const DEAD_WEBHOOK = [Code.UnknownWebhook, Code.InvalidWebhookToken];

export async function sendPost(session: Session, place: Place, post: Post): Promise<Posted> {
  const needed: Permission[] = ["ViewChannel", place.thread ? "SendMessagesInThreads" : "SendMessages"];
  if (post.documents) needed.push("AttachFiles");
  const sending =
    post.speaker && !isDirect(place)
      ? asPersona(session, place, post, post.speaker)
      : asBot(session, place, post);
  const { id } = await sending.catch(failWith(askForPermissions(needed)));
  return { id, link: linkTo(place, id) };
}

export async function updatePost(
  session: Session,
  place: Place,
  id: string,
  { text, buttons }: Update,
): Promise<void> {
  // Flags are left out: the post keeps those that it has, and so stays without previews.
  const { content, allowed_mentions, components = [] } = compose({ text, buttons }).body;
  // A room's opener stands in the channel, above the thread that has its id.
  const holder = id === place.thread ? place.channel : targetOf(place);
  await session.once
    .patch(Routes.channelMessage(holder, id), { body: { content, allowed_mentions, components } })
    .catch(failWith(askForPermissions(["ViewChannel"])));
}

async function asBot(session: Session, place: Place, post: Post): Promise<APIMessage> {
  const { body, files } = compose(post);
  // A key is unique in its channel, but Discord compares a nonce with all of the bot's recent posts.
  const nonce = createHash("sha256")
    .update(`${targetOf(place)}/${post.key}`)
    .digest("base64url")
    .slice(0, 25);
  const request = { body: { ...body, nonce, enforce_nonce: true }, files };
  return (await session.once.post(Routes.channelMessages(targetOf(place)), request)) as APIMessage;
}

async function asPersona(session: Session, place: Place, post: Post, face: Face): Promise<APIMessage> {
  const { body, files } = compose({ ...post, speaker: undefined });
  const execute = async (): Promise<APIMessage> => {
    const { id, token } = await session.webhooks.of(place.channel);
    return (await session.once.post(Routes.webhook(id, token), {
      body: { ...body, username: usernameOf(face), avatar_url: avatarOf(face) },
      files,
      query: new URLSearchParams({ wait: "true", ...(place.thread && { thread_id: place.thread }) }),
      auth: false,
    })) as APIMessage;
  };
  return execute()
    .catch((error: unknown) => {
      // A webhook that an admin has moved no longer knows this channel's threads.
      if (!hasCode(error, ...DEAD_WEBHOOK, Code.UnknownChannel)) throw error;
      session.webhooks.forget(place.channel);
      return execute();
    })
    .catch((error: unknown) => {
      if (refusesFace(error)) return asBot(session, place, post);
      if (!hasCode(error, ...DEAD_WEBHOOK)) throw error;
      throw new DeliveryError("refused", t("webhookDeleted"));
    });
}

/** Discord does not publish all its rules for a webhook's name, so a refusal cannot be ruled out beforehand. */
function refusesFace(error: unknown): boolean {
  if (!(error instanceof DiscordAPIError && "errors" in error.rawError)) return false;
  return Object.keys(error.rawError.errors ?? {}).some(
    (field) => field === "username" || field === "avatar_url",
  );
}

/** Discord trims text and drops some invisible characters, and it renames files. */
const visible = (text = ""): string => text.replace(/[\s\p{C}]/gu, "");
const fileName = (name = ""): string => name.replace(/[^a-z\d]/gi, "");

const hasOurThread = (session: Session, { thread }: APIMessage): boolean =>
  thread !== undefined && "owner_id" in thread && thread.owner_id === session.identity.userId;

/** History shows no nonce and webhooks take none, so a post is known by its sender and what it says. */
export async function findPost(
  session: Session,
  place: Place,
  post: Post,
  after?: string,
): Promise<Posted | undefined> {
  const fromBot = visible(compose(post).body.content);
  const fromWebhook = visible(compose({ ...post, speaker: undefined }).body.content);
  const matches = (message: APIMessage): boolean =>
    session.isOurs(message) &&
    fileName(message.attachments[0]?.filename) === fileName(post.documents?.[0]?.name) &&
    (message.webhook_id
      ? visible(message.content) === fromWebhook &&
        visible(message.author.username) === visible(post.speaker && usernameOf(post.speaker))
      : visible(message.content) === fromBot);

  const found = after
    ? (await messagesAfter(session, targetOf(place), after)).find(matches)
    : // A post that we grew a thread from was known to have arrived: it is an earlier room's opener.
      (await latestMessages(session, targetOf(place))).findLast(
        (message) => !hasOurThread(session, message) && matches(message),
      );
  return found && { id: found.id, link: linkTo(place, found.id) };
}

/** A thread takes the id of the message that it grows from, so asking twice is safe. */
export async function openThread(
  session: Session,
  place: Place,
  messageId: string,
  title: string,
): Promise<string> {
  if (isDirect(place)) return place.channel;
  // If personas cannot post here, that should be known before a model is paid to write for them.
  await session.webhooks.of(place.channel).catch((error: unknown) => {
    if (error instanceof DeliveryError && error.kind === "refused") throw error;
  });
  if (place.thread) return place.thread;
  const body = {
    name: shorten(title, 100) || HOST_NAME,
    auto_archive_duration: ThreadAutoArchiveDuration.OneWeek,
  };
  await session.client.rest
    .post(Routes.threads(place.channel, messageId), { body })
    .catch((error: unknown) => {
      if (hasCode(error, Code.ThreadAlreadyCreatedForMessage)) return;
      failWith(askForPermissions(["CreatePublicThreads", "ReadMessageHistory"]))(error);
    });
  return messageId;
}
