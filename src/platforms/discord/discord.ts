import { DiscordjsErrorCodes, Events, GatewayCloseCodes, GatewayDispatchEvents } from "discord.js";
import { type GatewayDispatchPayload, Routes } from "discord.js";
import type { Place } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import type { Inbox, Platform } from "../../core/room/platform.ts";
import { fits } from "./compose.ts";
import { EventReader } from "./events.ts";
import { BAD_TOKEN, classify, MISSING_INTENT } from "./failures.ts";
import { findMessage, messageAt, readHistory } from "./history.ts";
import { registerCommands } from "./interactions.ts";
import { findPeople } from "./members.ts";
import { findPost, openThread, sendPost, updatePost } from "./posting.ts";
import { isModerator, makeMentionable, personNow } from "./roles.ts";
import { type DiscordOptions, isDirect, MESSAGE_LINKS, Session, targetOf } from "./session.ts";

const START_MS = 30_000;
const BAD_SHARDS =
  "Discord refused the shards: number them from 0, with one for every 2,500 servers or fewer.";

/** The reasons for which the gateway closes for good. */
const FINAL_CLOSES: Record<number, string> = {
  [GatewayCloseCodes.AuthenticationFailed]: BAD_TOKEN,
  [GatewayCloseCodes.DisallowedIntents]: MISSING_INTENT,
  [GatewayCloseCodes.InvalidShard]: BAD_SHARDS,
  [GatewayCloseCodes.ShardingRequired]: BAD_SHARDS,
};

export const createDiscord = (options: DiscordOptions): Platform => platformOf(new Session(options));

export function platformOf(session: Session): Platform {
  const { options } = session;
  const liveShards = new Set<number>();
  async function showTyping(place: Place): Promise<void> {
    const typing = session.once.post(Routes.channelTyping(targetOf(place))).catch(() => {});
    options.telemetry.track(typing);
    await typing;
  }
  return {
    name: "discord",
    fits,
    isMessageLink: (address) => address.startsWith(MESSAGE_LINKS),
    messageAt: (link, from) => messageAt(session, link, from),
    // The first limit is the webhook's, and the host posts without it.
    pace: [
      { count: 5, windowMs: 2000, personasOnly: true },
      { count: 30, windowMs: 60_000 },
    ],
    start: (inbox) => connect(session, inbox, liveShards),
    stop: () => session.close(),
    connected: () =>
      !session.closed && liveShards.size > 0 && liveShards.size === session.client.ws.shards.size,
    post: (place, post) => sendPost(session, place, post),
    update: (place, id, update) => updatePost(session, place, id, update),
    findPost: (place, post, after) => findPost(session, place, post, after),
    openThread: (place, messageId, title) => openThread(session, place, messageId, title),
    findMessage: (place, id) => findMessage(session, place, id),
    history: (place, range) => readHistory(session, place, range),
    acknowledge: showTyping,
    // The sign bears the bot's name, and goes by itself.
    showThinking: async (place, names) => (names.length > 0 ? showTyping(place) : undefined),
    async addToThread(place, { id }) {
      if (!place.thread || isDirect(place)) return;
      const adding = session.client.rest
        .put(Routes.threadMembers(place.thread, id))
        .catch(session.logFailure("Could not add a person to their thread"));
      options.telemetry.track(adding);
      await adding;
    },
    locale: async (place) => session.localeOf(place),
    isModerator: (place, person, scope) => isModerator(session, place, person, scope),
    findPeople: (place, name) => findPeople(session, place, name),
    personNow: (place, person) => personNow(session, place, person),
    makeMentionable: (place, faces) => makeMentionable(session, place, faces),
  };
}

async function connect(session: Session, inbox: Inbox, liveShards: Set<number>): Promise<void> {
  const { client, options } = session;
  const reader = new EventReader(session, inbox);
  let refusal: string | undefined;
  let started = false;

  client.on(Events.Raw, (event: GatewayDispatchPayload, shard: number) => {
    if (event.t === GatewayDispatchEvents.Ready) {
      session.identity = { userId: event.d.user.id, applicationId: event.d.application.id };
    }
    if (event.t === GatewayDispatchEvents.Ready || event.t === GatewayDispatchEvents.Resumed)
      liveShards.add(shard);
    options.telemetry.track(reader.dispatch(event));
  });
  client.on(Events.ShardReconnecting, (shard) => liveShards.delete(shard));
  client.on(Events.ShardDisconnect, ({ code }, shard) => {
    liveShards.delete(shard);
    refusal =
      FINAL_CLOSES[code] ?? `Discord closed the connection with code ${code}: run \`partyline doctor\`.`;
    if (started) options.telemetry.log.error({ shard, code }, refusal);
  });
  client.on(Events.Error, session.logFailure("The Discord client failed"));

  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      // The library would try an unreachable gateway for ever. Later shards take their turns, so may be slow.
      timer = setTimeout(() => liveShards.size === 0 && reject(new Error("No answer")), START_MS);
      client.login(options.token).then(resolve, reject);
    });
  } catch (error) {
    await session.close();
    const badToken = (error as NodeJS.ErrnoException | undefined)?.code === DiscordjsErrorCodes.TokenInvalid;
    throw new Problem(refusal ?? (badToken ? BAD_TOKEN : classify(error).message));
  } finally {
    clearTimeout(timer);
  }
  started = true;
  // Mentions work without the commands, and those of an earlier start remain.
  await registerCommands(session).catch(session.logFailure("Could not register /party with Discord"));
}
