import type { UsersInfoResponse, WebClient } from "@slack/web-api";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { Person, Place } from "../../base/place.ts";
import type { Telemetry } from "../../base/telemetry.ts";
import { MINUTE_MS } from "../../base/time.ts";
import { HOST_NAME } from "../../core/log/room.ts";
import { DeliveryError } from "../../core/room/platform.ts";
import { NOT_A_BOT } from "./checks.ts";
import { classify, codeOf } from "./failures.ts";
import { PERSONA_GROUP } from "./user-groups.ts";
import type { WireMessage } from "./wire.ts";

export interface Self {
  userId: string;
  botId: string;
  teamId: string;
  /** The Enterprise Grid organisation, if the workspace is in one. */
  enterpriseId?: string;
  url: string;
  scopes?: string[];
}

interface User {
  name: string;
  admin: boolean;
  timeZone?: string;
  locale?: string;
}

interface Channel {
  /** `outside` is a public channel that we could join; `hidden` is one that Slack will not show us. */
  access: "member" | "outside" | "hidden";
  direct?: boolean;
  shared?: boolean;
  creator?: string;
  locale?: string | null;
  /** Whom a direct message is with. */
  user?: string | null;
}

/** `people` is false for the bot and for a persona's user group. */
interface Mention {
  name: string;
  people: boolean;
}

/** The library's types leave these out. */
const LocaleAndUser = z.object({ locale: z.string().nullish(), user: z.string().nullish() });

const FRESH_MS = 5 * MINUTE_MS;

export const isOurs = (message: WireMessage, self: Self): boolean =>
  message.bot_id === self.botId || message.user === self.userId;

export const archivesOf = ({ url }: Self): string => `${url.replace(/\/$/, "")}/archives/`;

export function permalink(self: Self, { channel, thread }: Place, ts: string): string {
  const query = thread ? `?thread_ts=${thread}&cid=${channel}` : "";
  return `${archivesOf(self)}${channel}/p${ts.replace(".", "")}${query}`;
}

/** On Enterprise Grid, `team_id` names any one of a person's workspaces, or the organisation. */
function isAdmin(user: NonNullable<UsersInfoResponse["user"]>, { teamId, enterpriseId }: Self): boolean {
  const inGrid =
    enterpriseId && user.enterprise_user?.enterprise_id === enterpriseId ? user.enterprise_user : undefined;
  const isMember = user.team_id === teamId || inGrid?.teams?.includes(teamId);
  return [isMember ? user : undefined, inGrid].some((rights) => rights?.is_admin || rights?.is_owner);
}

/** Who and what Slack's ids stand for. Only `self` rejects, so a failed look-up loses no message. */
export class Directory {
  readonly #client: WebClient;
  readonly #log: Telemetry["log"];
  readonly #users = this.#cache((id) => this.#fetchUser(id));
  readonly #channels = this.#cache((id) => this.#fetchChannel(id));
  readonly #groups = this.#cache((id) => this.#fetchGroup(id));
  #self: Self | undefined;

  constructor(client: WebClient, log: Telemetry["log"]) {
    this.#client = client;
    this.#log = log;
  }

  async self(): Promise<Self> {
    if (this.#self) return this.#self;
    const { user_id: userId, bot_id: botId, team_id: teamId, ...answer } = await this.#client.auth.test();
    if (!userId || !botId || !teamId) throw new DeliveryError("refused", NOT_A_BOT);
    const scopes = answer.response_metadata?.scopes;
    this.#self = {
      userId,
      botId,
      teamId,
      enterpriseId: answer.enterprise_id,
      url: answer.url ?? "https://slack.com/",
      scopes,
    };
    return this.#self;
  }

  user(id: string): Promise<User | undefined> {
    return this.#users.fetch(id);
  }

  channel(id: string): Promise<Channel | undefined> {
    // We may have been invited since we last asked.
    return this.#channels.fetch(id, { forceRefresh: this.#channels.peek(id)?.access !== "member" });
  }

  /** Asks again, for a channel that has changed. */
  refreshChannel(id: string): Promise<Channel | undefined> {
    return this.#channels.fetch(id, { forceRefresh: true });
  }

  /** A channel's own, or in a direct message its person's. */
  async locale(id: string): Promise<string | undefined> {
    const channel = await this.#channels.fetch(id);
    return (
      (channel?.user ? (await this.user(channel.user))?.locale : undefined) ?? channel?.locale ?? undefined
    );
  }

  async person(id: string): Promise<Person> {
    return { id, name: (await this.user(id))?.name ?? id, ...(id === "USLACKBOT" && { bot: true }) };
  }

  async place(channel: string, thread?: string): Promise<Place> {
    const [{ teamId }, known] = await Promise.all([this.self(), this.channel(channel)]);
    return {
      platform: "slack",
      // An event's own team is its author's, which varies in a shared channel.
      workspace: teamId,
      channel,
      ...(thread && { thread }),
      ...((known?.direct ?? channel.startsWith("D")) && { privacy: "direct" }),
      // When Slack will not say, assume that outsiders are reading.
      ...((known?.shared ?? true) && { shared: true }),
    };
  }

  /** Whom the inside of a `<…>` token mentions, if anyone. */
  async mention(target: string): Promise<Mention | undefined> {
    if (target.startsWith("!subteam^")) return this.#groups.fetch(target.slice("!subteam^".length));
    if (!target.startsWith("@")) return undefined;
    if (target.slice(1) === (await this.self()).userId) return { name: HOST_NAME, people: false };
    return { name: (await this.person(target.slice(1))).name, people: true };
  }

  #cache<T extends object>(fetchOne: (id: string) => Promise<T | undefined>): LRUCache<string, T> {
    return new LRUCache<string, T>({
      max: 10_000,
      ttl: FRESH_MS,
      ignoreFetchAbort: true,
      fetchMethod: (id, stale) =>
        fetchOne(id).catch((error: unknown) => {
          this.#log.warn({ id, reason: classify(error).message }, "Slack look-up failed");
          return stale;
        }),
    });
  }

  async #fetchUser(id: string): Promise<User> {
    const { user } = await this.#client.users.info({ user: id, include_locale: true });
    return {
      name: user?.profile?.display_name || user?.real_name || user?.name || id,
      admin: user !== undefined && isAdmin(user, await this.self()),
      timeZone: user?.tz,
      locale: user?.locale,
    };
  }

  async #fetchChannel(id: string): Promise<Channel> {
    try {
      const { channel } = await this.#client.conversations.info({ channel: id, include_locale: true });
      return {
        access: channel?.is_member === false && !channel.is_im ? "outside" : "member",
        direct: Boolean(channel?.is_im),
        shared: Boolean(channel?.is_ext_shared),
        creator: channel?.creator,
        ...LocaleAndUser.parse(channel ?? {}),
      };
    } catch (error) {
      if (codeOf(error) === "channel_not_found") return { access: "hidden" };
      throw error;
    }
  }

  async #fetchGroup(id: string): Promise<Mention | undefined> {
    const { usergroups } = await this.#client.usergroups.list();
    const group = usergroups?.find((each) => each.id === id);
    if (!group) return undefined;
    const persona = group.description === PERSONA_GROUP;
    return { name: (persona ? group.name : group.handle) ?? id, people: !persona };
  }
}
