import {
  type APIApplication,
  type APIChannel,
  type APIMessage,
  type APIUser,
  ChannelType,
  Routes,
} from "discord.js";
import type { Place } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import type { Visit } from "../live-check.ts";
import { platformOf } from "./discord.ts";
import { failWith, unlessUnknown } from "./failures.ts";
import { unreadable } from "./history.ts";
import { type DiscordOptions, placeOf, Session, targetOf } from "./session.ts";
import { uploadOf } from "./uploads.ts";

export async function visitDiscord(options: DiscordOptions, channel: string): Promise<Visit> {
  const session = new Session(options);
  const rest = session.client.rest.setToken(options.token);
  const place = await enter(session, channel).catch(async (error: unknown) => {
    await session.close();
    throw error;
  });

  const read = async (at: Place, id: string): Promise<APIMessage> =>
    (await rest.get(Routes.channelMessage(targetOf(at), id)).catch(unreadable)) as APIMessage;

  return {
    platform: platformOf(session),
    channel: place,
    async readBack(at, id) {
      const post = await read(at, id);
      return { text: post.content, uploads: post.attachments.map((file) => uploadOf(file, options.apiUrl)) };
    },
    async remove(at, id, { speaker }) {
      // The bot may not manage messages, so a persona's post goes through the webhook that sent it.
      const webhook = speaker && (await read(at, id)).webhook_id && (await session.webhooks.of(channel));
      const query = new URLSearchParams({ thread_id: targetOf(at) });
      const deleting = webhook
        ? rest.delete(Routes.webhookMessage(webhook.id, webhook.token, id), { query, auth: false })
        : rest.delete(Routes.channelMessage(targetOf(at), id));
      await deleting.catch(unlessUnknown).catch(failWith());
    },
    async closeThread(at) {
      await rest.patch(Routes.channel(targetOf(at)), { body: { archived: true } }).catch(failWith());
      return "An empty, archived thread is left, since only a moderator can delete one.";
    },
    close: () => session.close(),
  };
}

/** Asks for what the gateway would otherwise tell us: who we are, and where the channel is. */
async function enter(session: Session, id: string): Promise<Place> {
  const { rest } = session.client;
  const user = (await rest.get(Routes.user()).catch(failWith())) as APIUser;
  const application = (await rest.get(Routes.currentApplication()).catch(failWith())) as APIApplication;
  session.identity = { userId: user.id, applicationId: application.id };
  const channel = (await rest.get(Routes.channel(id)).catch(unlessUnknown).catch(unreadable)) as
    | APIChannel
    | undefined;
  const holdsThreads =
    channel?.type === ChannelType.GuildText || channel?.type === ChannelType.GuildAnnouncement;
  if (holdsThreads && channel.guild_id) return placeOf(channel.guild_id, channel);
  throw new Problem(
    "That is no text channel in a server that the bot is in: choose Copy Link in a text channel's menu.",
  );
}
