// What the fake Discord knows, kept in the shapes that go over the wire.
import { ChannelType, PermissionFlagsBits as Bits } from "discord.js";
import type { FakeFile, SeenPost, Spot } from "../chat.ts";

export type Permission = keyof typeof Bits;
/** A wire object. */
export type Json = Record<string, any>;

export const TOKEN = "fake-discord-token";
export const PLURALKIT = "466378653216014359";
const EPOCH = 1420070400000n;

const INVITED: Permission[] = [
  "ViewChannel",
  "SendMessages",
  "SendMessagesInThreads",
  "CreatePublicThreads",
  "AttachFiles",
  "ReadMessageHistory",
  "ManageWebhooks",
  "ManageRoles",
];

/** An error answer. */
export class Refusal extends Error {
  readonly status: number;
  readonly body: Json;
  readonly headers: Record<string, string>;

  constructor(status: number, code: number, message: string, more: Json = {}, headers = {}) {
    super(message);
    this.status = status;
    this.body = { code, message, ...more };
    this.headers = headers;
  }
}

const TEN_SECONDS = 10_000n << 22n;
let lastId = 0n;

export function snowflake(): string {
  const now = (BigInt(Date.now()) - EPOCH) << 22n;
  // An earlier test in this worker may have had its clock days ahead, and an id must tell the time.
  lastId = now > lastId || lastId - now > TEN_SECONDS ? now : lastId + 1n;
  return String(lastId);
}

export const isThread = (channel: Json) => channel.thread_metadata !== undefined;

export class World {
  origin = "";
  readonly posts: SeenPost[] = [];
  readonly acknowledged: Spot[] = [];
  readonly violations: string[] = [];
  /** Every request, as `METHOD /path` and its body. */
  readonly requests: { route: string; body?: Json }[] = [];
  readonly withheld = new Set<Permission | "MessageContent">();
  /** Names that Discord's secret rules refuse. */
  readonly bannedNames = new Set<string>();

  readonly guildId = snowflake();
  readonly applicationId = snowflake();
  readonly bot = { id: snowflake(), username: "Partyline", discriminator: "0", avatar: null, bot: true };
  readonly members = new Map<string, Json>();
  readonly roles: Json[] = [];
  readonly channels = new Map<string, Json>();
  readonly messages = new Map<string, Json>();
  /** Whom the bot has added to each thread. Only members are told of its new messages. */
  readonly threadMembers = new Map<string, Set<string>>();
  readonly webhooks = new Map<string, Json>();
  readonly files = new Map<string, Buffer>();
  commands: Json[] = [];
  inServer = true;
  /** Every request is answered with 503. */
  down = false;
  remembersNonces = true;
  /** Sends an event down the gateway. */
  emit: (type: string, data: Json) => void = () => {};

  readonly everyone = this.addRole({ id: this.guildId, name: "@everyone" });
  readonly botRole = this.addRole({ name: "Partyline", managed: true, tags: { bot_id: this.bot.id } });
  readonly staff = this.addRole({ name: "Staff", permissions: String(Bits.ViewChannel | Bits.SendMessages) });
  readonly moderators = this.addRole({ name: "Moderators", permissions: String(Bits.ManageChannels) });

  constructor() {
    this.addMember(this.bot, [this.botRole.id]);
    this.syncPermissions();
  }

  get permissions(): string {
    return String(INVITED.reduce((bits, name) => (this.withheld.has(name) ? bits : bits | Bits[name]), 0n));
  }

  /** Which of `count` shards gets the server's events. */
  shardOf(count: number, guild = this.guildId): number {
    return Number((BigInt(guild) >> 22n) % BigInt(count));
  }

  syncPermissions() {
    this.botRole.permissions = this.permissions;
  }

  require(...permissions: Permission[]) {
    if (this.withheld.has("ViewChannel")) throw new Refusal(403, 50001, "Missing Access");
    if (permissions.some((name) => this.withheld.has(name)))
      throw new Refusal(403, 50013, "Missing Permissions");
  }

  addRole(fields: Json): Json {
    const colors = { primary_color: 0, secondary_color: null, tertiary_color: null };
    const role = {
      id: snowflake(),
      permissions: "0",
      position: this.roles.length,
      colors,
      flags: 0,
      ...fields,
    };
    this.roles.push(role);
    return role;
  }

  addMember(user: Json, roles: string[], nick: string | null = null): Json {
    const member = { user, nick, roles, joined_at: new Date().toISOString(), flags: 0 };
    this.members.set(user.id, member);
    return member;
  }

  /** People go by a nickname in the server, and by the same display name outside it. */
  member(name: string, bot = false): Json {
    const user = {
      id: snowflake(),
      username: `${name.toLowerCase()}_1`,
      global_name: name,
      discriminator: "0",
    };
    const roles = [this.staff.id, ...(name === "Morgan" ? [this.moderators.id] : [])];
    return (
      [...this.members.values()].find((member) => member.nick === name) ??
      this.addMember({ ...user, avatar: null, ...(bot && { bot }) }, roles, name)
    );
  }

  /** Of people's clients, by name, where it is not English. */
  readonly locales = new Map<string, string>();
  /** Only a Community server has one of its own. */
  serverLocale?: string;

  guild(): Json {
    const owner_id = this.member("Owner").user.id;
    return {
      id: this.guildId,
      name: "Test server",
      owner_id,
      roles: this.roles,
      emojis: [],
      features: this.serverLocale ? ["COMMUNITY"] : [],
      preferred_locale: this.serverLocale ?? "en-US",
    };
  }

  channel(id: string): Json {
    const channel = this.channels.get(id);
    if (!channel) throw new Refusal(404, 10003, "Unknown Channel");
    return channel;
  }

  message(id: string, channelId?: string): Json {
    const message = this.messages.get(id);
    if (!message || (channelId && message.channel_id !== channelId))
      throw new Refusal(404, 10008, "Unknown Message");
    return message;
  }

  addChannel(fields: Json, event?: string): Json {
    const channel = { id: snowflake(), last_message_id: null, ...fields };
    this.channels.set(channel.id, channel);
    if (event) this.emit(event, channel);
    return channel;
  }

  addThread(parent: string, fields: Json): Json {
    const archive_timestamp = new Date().toISOString();
    const thread_metadata = {
      archived: false,
      locked: false,
      auto_archive_duration: 1440,
      archive_timestamp,
    };
    const base = { type: ChannelType.PublicThread, guild_id: this.guildId, name: "thread", thread_metadata };
    const thread = this.addChannel({ ...base, parent_id: parent, ...fields }, "THREAD_CREATE");
    const first = this.messages.get(thread.id);
    if (first) {
      Object.assign(first, { thread, flags: first.flags | 32 });
      this.emit("MESSAGE_UPDATE", this.asEvent(first));
      const message_reference = { message_id: first.id, channel_id: parent };
      this.announce(this.addMessage(thread, { type: 21, author: first.author, message_reference }));
    }
    return thread;
  }

  setArchived(thread: Json, archived: boolean, locked = false) {
    Object.assign(thread.thread_metadata, { archived, locked, archive_timestamp: new Date().toISOString() });
    this.emit("THREAD_UPDATE", thread);
  }

  addMessage(channel: Json, fields: Json): Json {
    if (channel.thread_metadata?.archived) this.setArchived(channel, false);
    const message = { ...blankMessage(channel.id), ...fields };
    this.messages.set(message.id, message);
    channel.last_message_id = message.id;
    return message;
  }

  /** Only the gateway says which server a message is in, and what its people are called there. */
  asEvent(message: Json): Json {
    const { guild_id } = this.channel(message.channel_id);
    if (!guild_id) return message;
    const partial = (user: Json) =>
      this.members.has(user.id) ? { ...this.members.get(user.id), user: undefined } : undefined;
    const mentions = message.mentions.map((user: Json) => ({ ...user, member: partial(user) }));
    return { ...message, guild_id, member: partial(message.author), mentions };
  }

  announce(message: Json) {
    this.emit("MESSAGE_CREATE", this.asEvent(message));
  }

  attach(files: FakeFile[] = []): Json[] {
    return files.map(({ name, bytes }) => {
      const id = snowflake();
      const url = `${this.origin}/attachments/${id}/${encodeURIComponent(name)}`;
      this.files.set(id, Buffer.from(bytes));
      return { id, filename: name, size: Buffer.byteLength(bytes), url, proxy_url: url };
    });
  }

  /** A direct message channel is its own thread. */
  spotOf(channel: Json): Spot {
    if (channel.type === ChannelType.DM) return { channel: channel.id, thread: channel.id };
    return isThread(channel) ? { channel: channel.parent_id, thread: channel.id } : { channel: channel.id };
  }
}

export const blankMessage = (channel_id: string): Json => ({
  id: snowflake(),
  channel_id,
  type: 0,
  content: "",
  timestamp: new Date().toISOString(),
  edited_timestamp: null,
  flags: 0,
  mentions: [],
  mention_roles: [],
  attachments: [],
  embeds: [],
  components: [],
});
