import { readFileSync } from "node:fs";
import { parse } from "yaml";
import type { Fault, SeenPost, Spot } from "../chat.ts";

export const manifest = parse(readFileSync(new URL("../../../manifest.yml", import.meta.url), "utf8"));

export const TEAM = "T0HOME";
export const ENTERPRISE = "E0HOME";
export const BOT = { user: "U0PARTY", id: "B0PARTY", token: "xoxb-fake-bot", appToken: "xapp-fake-app" };

/** Anything in Slack's JSON. */
export type Wire = Record<string, any>;

export interface Channel {
  id: string;
  private?: boolean;
  shared?: boolean;
  /** The person whose conversation with the bot this is. */
  direct?: string;
  member: boolean;
  creator?: string;
  locale?: string;
  archived?: boolean;
  /** Oldest first, replies too. */
  messages: Wire[];
}

/** An `ok: false` answer. A malformed request also counts as a violation. */
export class Refusal extends Error {
  readonly more: Wire;
  readonly malformed?: string;

  constructor(code: string, malformed?: string, more: Wire = {}) {
    super(code);
    this.malformed = malformed;
    this.more = more;
  }
}

export function insist(condition: unknown, code: string, what: string): asserts condition {
  if (!condition) throw new Refusal(code, what);
}

export class State {
  origin = "";
  /** The workspace is one of several in an Enterprise Grid. */
  inGrid = false;
  /** The manifest's, and the one that an operator adds for user groups. */
  scopes = new Set<string>([...manifest.oauth_config.scopes.bot, "usergroups:write"]);
  posts: SeenPost[] = [];
  acknowledged: Spot[] = [];
  thinking: string[] = [];
  violations: string[] = [];
  calls: { method: string; args: Wire }[] = [];
  faults: Fault[] = [];
  channels = new Map<string, Channel>();
  users = new Map<string, Wire>();
  groups: Wire[] = [];
  files = new Map<string, { wire: Wire; bytes?: Buffer; completed?: boolean }>();
  /** The blocks of each private answer, by its id. */
  ephemerals = new Map<string, Wire[]>();
  /** Each unused trigger, and who waits for the form that it opens. */
  triggers = new Map<string, (view: Wire) => void>();
  responseUrls = new Map<string, { channel: string; user: string; left: number }>();
  #count = 0;
  #micros = 0;

  id(prefix: string) {
    return `${prefix}${String(++this.#count).padStart(8, "0")}`;
  }

  ts() {
    this.#micros = Math.max(this.#micros + 1, Date.now() * 1000);
    return String(this.#micros).replace(/\d{6}$/, ".$&");
  }

  fileAddresses(id: string, name: string) {
    const [start, end] = [`${this.origin}/files/${id}`, encodeURIComponent(name)];
    return { url_private: `${start}/${end}`, url_private_download: `${start}/download/${end}` };
  }

  userId(name: string) {
    const id = `U${Buffer.from(name).toString("hex").toUpperCase()}`;
    if (!this.users.has(id)) {
      const profile = { display_name: name, real_name: `${name} Example` };
      const is_admin = name === "Morgan";
      this.users.set(id, { id, team_id: TEAM, name: id.toLowerCase(), profile, is_admin, tz: "UTC" });
    }
    return id;
  }

  nameOf(id: string): string {
    return id === BOT.user ? "Party" : (this.users.get(id)?.profile.display_name ?? id);
  }

  need(scope: string) {
    if (!this.scopes.has(scope)) throw new Refusal("missing_scope", undefined, { needed: scope });
  }

  /** A channel as the bot may see it; `action` is the second half of the scope that it takes. */
  visible(id: string, action?: "read" | "history") {
    const channel = this.channels.get(id);
    if (!channel || (!channel.member && (channel.private || channel.direct))) {
      throw new Refusal("channel_not_found");
    }
    if (action) this.need(`${kindOf(channel)}:${action}`);
    return channel;
  }

  joined(id: string, action?: "history") {
    const channel = this.visible(id, action);
    if (!channel.member) throw new Refusal("not_in_channel");
    return channel;
  }

  find(ts: string) {
    for (const channel of this.channels.values()) {
      const message = channel.messages.findLast((each) => each.ts === ts);
      if (message) return { channel, message };
    }
    throw new Error(`The fake Slack has no message ${ts}`);
  }

  /** Like Slack, puts a reply to a missing message in the channel itself. */
  store(channel: Channel, fields: Wire, thread?: string): Wire {
    const parent = thread ? channel.messages.find((each) => each.ts === thread) : undefined;
    const root = parent?.thread_ts ? channel.messages.find((each) => each.ts === parent.thread_ts) : parent;
    const message = { type: "message", ts: this.ts(), ...fields, ...(root && { thread_ts: root.ts }) };
    if (root) {
      Object.assign(root, { thread_ts: root.ts, latest_reply: message.ts });
      root.reply_count = (root.reply_count ?? 0) + 1;
    }
    channel.messages.push(message);
    return message;
  }
}

export const kindOf = (channel: Channel) => (channel.direct ? "im" : channel.private ? "groups" : "channels");

export const isReply = (message: Wire) => Boolean(message.thread_ts) && message.thread_ts !== message.ts;

export const spotOf = (channel: Channel, message: Wire): Spot => ({
  channel: channel.id,
  thread: isReply(message) ? message.thread_ts : undefined,
});
