import {
  type APIGuildMember,
  type APIMessage,
  type Channel,
  ChannelType,
  Client,
  GatewayIntentBits,
  Locale,
  Options,
  type REST,
  Routes,
} from "discord.js";
import { LRUCache } from "lru-cache";
import type { Place } from "../../base/place.ts";
import type { Telemetry } from "../../base/telemetry.ts";
import { MINUTE_MS } from "../../base/time.ts";
import { DeliveryError, type Shortcut } from "../../core/room/platform.ts";
import { type Account, release, restOptions, restWithoutRetries } from "./api.ts";
import { classify, unlessUnknown } from "./failures.ts";
import { t } from "./lines.ts";
import { shardsUntil } from "./shards.ts";
import { Webhooks } from "./webhooks.ts";

export interface DiscordOptions extends Account {
  /** The shards that this process connects, out of `count`. Without it, all that Discord recommends. */
  shards?: { ids: number[]; count: number };
  shortcuts: Shortcut[];
  telemetry: Telemetry;
}

interface Identity {
  userId: string;
  applicationId: string;
}

/** The clients that the adapter's parts share, and what is known through them. */
export class Session {
  readonly options: DiscordOptions;
  /** The gateway, and requests that are safe to repeat. */
  readonly client: Client;
  /** For requests that are not. */
  readonly once: REST;
  readonly webhooks: Webhooks;
  #identity?: Identity;
  closed = false;

  /** By channel. A message carries no locale, so that of the person's last command stands for it. */
  readonly directLocales = new LRUCache<string, string>({ max: 10_000 });

  readonly #members = new LRUCache<string, { member?: APIGuildMember }>({
    max: 5000,
    ttl: 5 * MINUTE_MS,
    ignoreFetchAbort: true,
    fetchMethod: async (route) => ({
      member: (await this.client.rest.get(route as `/${string}`).catch(unlessUnknown)) as APIGuildMember,
    }),
  });

  constructor(options: DiscordOptions) {
    this.options = options;
    this.once = restWithoutRetries(options);
    this.webhooks = new Webhooks(this.once, () => this.identity.applicationId);
    this.client = new Client({
      intents: [
        GatewayIntentBits.Guilds,
        GatewayIntentBits.GuildMessages,
        GatewayIntentBits.DirectMessages,
        GatewayIntentBits.MessageContent,
      ],
      ...(options.shards
        ? { shards: options.shards.ids, shardCount: options.shards.count }
        : { shards: "auto" }),
      rest: restOptions(options),
      ws: { buildStrategy: (manager) => shardsUntil(() => this.closed, manager) },
      makeCache: Options.cacheWithLimits({ MessageManager: 0, UserManager: 200, GuildMemberManager: 200 }),
    });
  }

  get identity(): Identity {
    if (!this.#identity) throw new DeliveryError("wait", t("notConnected"), 500);
    return this.#identity;
  }

  set identity(identity: Identity) {
    this.#identity = identity;
  }

  isOurs({ author, application_id, webhook_id = "" }: APIMessage): boolean {
    const { userId, applicationId } = this.identity;
    return author.id === userId || application_id === applicationId || this.webhooks.includes(webhook_id);
  }

  /** Fetches the channel if the gateway has not shown it, as with an archived thread. */
  async locate(guild: string | undefined, channelId: string): Promise<Place> {
    const channel = guild ? await this.client.channels.fetch(channelId, { allowUnknownGuild: true }) : null;
    return this.knownPlace(guild, channelId, channel);
  }

  /** Without asking Discord, so an archived thread may be taken for a channel. */
  knownPlace(guild: string | undefined, channelId: string, fetched?: Channel | null): Place {
    const direct = { channel: channelId, thread: channelId, privacy: "direct" } as const;
    if (!guild) return { platform: "discord", workspace: "dm", ...direct };
    const channel = fetched ?? this.client.channels.cache.get(channelId);
    return placeOf(guild, {
      id: channelId,
      type: channel?.type,
      parent_id: channel?.isThread() ? channel.parentId : null,
    });
  }

  /** Only a Community server can choose its language: any other says `en-US`, which tells nothing. */
  localeOf(place: Place): string | undefined {
    if (isDirect(place)) return this.directLocales.get(place.channel);
    const guild = this.client.guilds.cache.get(place.workspace);
    const isChosen = guild?.preferredLocale !== Locale.EnglishUS || guild.features.includes("COMMUNITY");
    return isChosen ? guild?.preferredLocale : undefined;
  }

  /** Nobody, if they have left or Discord will not say. */
  async member(guild: string, user: string): Promise<APIGuildMember | undefined> {
    return (await this.#members.fetch(Routes.guildMember(guild, user)).catch(() => undefined))?.member;
  }

  /** For `catch`, where a failure has nobody to be told to. */
  logFailure(what: string): (error: unknown) => undefined {
    return (error) => {
      if (!this.closed) this.options.telemetry.log.warn({ reason: classify(error).message }, what);
    };
  }

  async close(): Promise<void> {
    this.closed = true;
    release(this.once);
    await this.client.destroy();
  }
}

const THREADS = [ChannelType.PublicThread, ChannelType.PrivateThread, ChannelType.AnnouncementThread];

export function placeOf(
  guild: string,
  channel: { id: string; type?: ChannelType; parent_id?: string | null },
): Place {
  const { id, type = ChannelType.GuildText, parent_id: parent } = channel;
  const server = { platform: "discord", workspace: guild };
  if (!parent || !THREADS.includes(type)) return { ...server, channel: id };
  return {
    ...server,
    channel: parent,
    thread: id,
    ...(type === ChannelType.PrivateThread && { privacy: "private-thread" }),
  };
}

/** The id that Discord's routes take: to them a thread is a channel. */
export const targetOf = (place: Place): string => place.thread ?? place.channel;

export const isDirect = (place: Place): boolean => place.privacy === "direct" || place.workspace === "dm";

export const MESSAGE_LINKS = "https://discord.com/channels/";

export const linkTo = (place: Place, messageId: string): string =>
  `${MESSAGE_LINKS}${isDirect(place) ? "@me" : place.workspace}/${targetOf(place)}/${messageId}`;
