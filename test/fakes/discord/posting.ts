import { setTimeout as sleep } from "node:timers/promises";
import { type Fault, showUpdate } from "../chat.ts";
import type { Call, Routes } from "./http.ts";
import { seenPost } from "./reader.ts";
import { check, checkMessage, Malformed, rules } from "./rules.ts";
import { isThread, type Json, Refusal, snowflake, type World } from "./world.ts";

const tooFast = (ms: number, scope: string) =>
  new Refusal(
    429,
    0,
    "You are being rate limited.",
    { retry_after: ms / 1000, global: false },
    {
      "retry-after": String(ms / 1000),
      "x-ratelimit-scope": scope,
    },
  );

/** The bot's posts: as itself and through webhooks. */
export class Posting {
  readonly faults: Fault[] = [];
  /** How many posts came faster than Discord allows. */
  tooFast = 0;
  limited = true;
  readonly #world: World;
  readonly #nonces = new Map<string, Json>();
  readonly #sent = new Map<string, number[]>();

  constructor(world: World) {
    this.#world = world;
  }

  readonly routes: Routes = {
    "POST /channels/:/messages": (call, id) => this.#asBot(call, id),
    "PATCH /channels/:/messages/:": (call, channel, id) => this.#update(call, channel, id),
    "DELETE /channels/:/messages/:": (_, channel, id) =>
      this.#delete(this.#world.message(id, channel), this.#world.bot.id),
    "DELETE /webhooks/:/:/messages/:": ({ query }, webhook, token, id) => {
      const { channel_id, token: right } = this.#world.webhooks.get(webhook) ?? {};
      if (token !== right) throw new Refusal(404, 10015, "Unknown Webhook");
      this.#delete(this.#world.message(id, query.get("thread_id") ?? channel_id), webhook);
    },
    "POST /webhooks/:/:": (call, id, token) => this.#throughWebhook(call, id, token),
    "GET /channels/:/webhooks": (_, id) => this.#webhooksOf(id),
    "POST /channels/:/webhooks": ({ body }, id) => {
      const { name } = check(rules.webhook, body);
      if (this.#webhooksOf(id).length >= 15)
        throw new Refusal(400, 30007, "Maximum number of webhooks reached");
      return this.addWebhook(id, { name, application_id: this.#world.applicationId });
    },
  };

  addWebhook(channel_id: string, fields: Json): Json {
    const webhook = {
      id: snowflake(),
      type: 1,
      token: `webhook-secret-${snowflake()}`,
      channel_id,
      ...fields,
    };
    this.#world.webhooks.set(webhook.id, webhook);
    return webhook;
  }

  #webhooksOf(id: string): Json[] {
    const channel = this.#world.channel(id);
    if (!channel.guild_id || isThread(channel))
      throw new Malformed(400, 50024, "This channel has no webhooks");
    this.#world.require("ManageWebhooks");
    return [...this.#world.webhooks.values()].filter((webhook) => webhook.channel_id === id);
  }

  #asBot(call: Call, id: string) {
    const world = this.#world;
    const body = checkMessage(rules.botMessage, call.body, call.files);
    const channel = world.channel(id);
    if (channel.guild_id) world.require(isThread(channel) ? "SendMessagesInThreads" : "SendMessages");
    if (channel.guild_id && call.files.length > 0) world.require("AttachFiles");
    // A nonce is the author's, whatever the channel.
    const earlier = body.enforce_nonce && this.#nonces.get(body.nonce);
    return earlier || this.#store(call, channel, { author: world.bot });
  }

  /** Whatever the request leaves out stays as it was, except `allowed_mentions`. */
  #update({ body }: Call, channelId: string, id: string) {
    const world = this.#world;
    const { allowed_mentions: _, ...changes } = checkMessage(rules.editedAnswer, body, []);
    if (world.channel(channelId).thread_metadata?.archived)
      throw new Refusal(400, 50083, "Thread is archived");
    const message = world.message(id, channelId);
    if (message.author.id !== world.bot.id) throw new Malformed(403, 50005, "Another user's message");
    Object.assign(message, changes, { edited_timestamp: new Date().toISOString() });
    showUpdate(world.posts, seenPost(world, message, body));
    world.emit("MESSAGE_UPDATE", world.asEvent(message));
    return message;
  }

  /** The bot may not manage messages, so a post goes only by its own sender. */
  #delete({ id, channel_id, author }: Json, sender: string) {
    const world = this.#world;
    if (author.id !== sender) throw new Refusal(403, 50013, "Missing Permissions");
    world.messages.delete(id);
    world.posts.splice(
      world.posts.findIndex((post) => post.id === id),
      1,
    );
    world.emit("MESSAGE_DELETE", { id, channel_id, guild_id: world.channel(channel_id).guild_id });
  }

  #throughWebhook(call: Call, id: string, token: string) {
    const world = this.#world;
    const webhook = world.webhooks.get(id);
    if (!webhook) throw new Refusal(404, 10015, "Unknown Webhook");
    if (webhook.token !== token) throw new Refusal(401, 50027, "Invalid Webhook Token");
    if (call.query.get("wait") !== "true")
      throw new Malformed(400, 0, "Without wait=true a lost post goes unnoticed");
    const { username = webhook.name } = checkMessage(rules.webhookMessage, call.body, call.files);
    if (world.bannedNames.has(username)) {
      throw new Refusal(400, 50035, "Invalid Form Body", {
        errors: { username: { _errors: [{ message: "No" }] } },
      });
    }
    const channel = world.channel(call.query.get("thread_id") ?? webhook.channel_id);
    if (world.spotOf(channel).channel !== webhook.channel_id)
      throw new Refusal(400, 10003, "Unknown Channel");

    const recent = this.#limit(id, 5, 2000, "user");
    const inChannel = this.#limit(webhook.channel_id, 30, 60_000, "shared");
    for (const times of [recent, inChannel]) times.push(Date.now());
    Object.assign(call.headers, {
      "x-ratelimit-limit": "5",
      "x-ratelimit-remaining": String(5 - recent.length),
      "x-ratelimit-reset-after": String((recent[0]! + 2000 - Date.now()) / 1000),
    });
    const author = {
      id,
      username: username.replace(/\s+/g, " "),
      discriminator: "0000",
      avatar: null,
      bot: true,
    };
    return this.#store(call, channel, { author, webhook_id: id, application_id: webhook.application_id });
  }

  #limit(key: string, count: number, windowMs: number, scope: string): number[] {
    const times = (this.#sent.get(key) ?? []).filter((at) => this.limited && at > Date.now() - windowMs);
    this.#sent.set(key, times);
    if (times.length < count) return times;
    this.tooFast++;
    throw tooFast(times[0]! + windowMs - Date.now(), scope);
  }

  async #store(call: Call, channel: Json, sender: Json) {
    const world = this.#world;
    if (channel.thread_metadata?.locked) throw new Refusal(403, 160005, "Thread is locked");
    const fault = this.faults.shift();
    if (fault === "rate-limit") throw tooFast(200, "shared");
    if (fault === "server-error") throw new Refusal(502, 0, "Bad Gateway");

    const { content = "", components = [], flags = 0, nonce } = call.body;
    const attachments = world.attach(call.files);
    const message = world.addMessage(channel, {
      ...sender,
      content: content.trim(),
      components,
      flags,
      attachments,
    });
    if (nonce && world.remembersNonces) this.#nonces.set(nonce, message);
    world.posts.push(seenPost(world, message, call.body));

    // Every other echo overtakes the answer.
    const echo = world.asEvent(message);
    if (world.posts.length % 2 === 0) setImmediate(() => world.emit("MESSAGE_CREATE", echo));
    else await sleep(2, world.emit("MESSAGE_CREATE", echo));
    if (fault === "accept-then-drop") call.drop();
    return message;
  }
}
