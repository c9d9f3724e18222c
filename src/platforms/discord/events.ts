import {
  GatewayDispatchEvents as Event,
  type GatewayDispatchPayload,
  type GatewayMessageCreateDispatchData,
} from "discord.js";
import { LRUCache } from "lru-cache";
import { inLanguage, nearestLanguage } from "../../base/language.ts";
import type { Inbox, Incoming } from "../../core/room/platform.ts";
import { ChannelOrder } from "../channel-order.ts";
import { handleInteraction } from "./interactions.ts";
import { isRepost, ProxyableMessages, PLURALKIT_ID } from "./pluralkit.ts";
import { isTalk, readMessage } from "./read-message.ts";
import { placeOf, type Session } from "./session.ts";

type ReadEvent = Incoming | undefined | Promise<Incoming | undefined>;

/** Turns the gateway's raw events into the core's. The library's own events leave out uncached threads. */
export class EventReader {
  readonly #session: Session;
  readonly #inbox: Inbox;
  readonly #proxyable = new ProxyableMessages();
  readonly #order = new ChannelOrder();
  readonly #editTimes = new LRUCache<string, string>({ max: 2000 });

  constructor(session: Session, inbox: Inbox) {
    this.#session = session;
    this.#inbox = inbox;
  }

  /** Resolves once the core is done with the event. Never rejects. */
  async dispatch({ t: type, d: data }: GatewayDispatchPayload): Promise<void> {
    switch (type) {
      case Event.Ready:
        return this.#deliver("", { type: "connected", platform: "discord" });
      case Event.MessageCreate:
        return this.#deliver(data.channel_id, this.#created(data));
      case Event.MessageUpdate:
        return this.#deliver(data.channel_id, this.#updated(data));
      case Event.MessageDelete:
      case Event.MessageDeleteBulk: {
        const located = this.#session.locate(data.guild_id, data.channel_id);
        const deletions = ("ids" in data ? data.ids : [data.id]).map((id) => {
          this.#proxyable.deleted(id);
          return this.#deliver(
            data.channel_id,
            located.then((place) => ({ type: "delete", place, id })),
          );
        });
        await Promise.all(deletions);
        return;
      }
      case Event.ThreadUpdate:
      case Event.ThreadDelete:
      case Event.ChannelDelete: {
        const reason = type === Event.ThreadUpdate ? "archived" : "deleted";
        const isOpen =
          type === Event.ThreadUpdate && !data.thread_metadata?.archived && !data.thread_metadata?.locked;
        if (!data.guild_id || isOpen) return;
        return this.#deliver(data.id, { type: "closed", place: placeOf(data.guild_id, data), reason });
      }
      case Event.InteractionCreate:
        return inLanguage(nearestLanguage("locale" in data ? data.locale : undefined), () =>
          handleInteraction(this.#session, data, {
            suggest: (...args) => this.#inbox.suggest(...args),
            deliver: (command) => this.#deliver(data.channel?.id ?? "", command),
          }),
        ).catch(this.#session.logFailure("Could not answer a Discord interaction"));
      default:
    }
  }

  async #created(message: GatewayMessageCreateDispatchData): Promise<Incoming | undefined> {
    if (!isTalk(this.#session, message)) return undefined;
    if (isRepost(message)) this.#proxyable.reposted(message);
    else if (message.guild_id && !message.author.bot && !message.webhook_id) {
      const hasPluralKit = this.#session.member(message.guild_id, PLURALKIT_ID).then(Boolean);
      if (!(await this.#proxyable.isKept(message, hasPluralKit))) return undefined;
    }
    return this.#read("message", message);
  }

  /** A link preview or a pin is an update too, but leaves the time of the last edit as it was. */
  async #updated(message: GatewayMessageCreateDispatchData): Promise<Incoming | undefined> {
    const { id, edited_timestamp: edited } = message;
    if (!edited || this.#editTimes.get(id) === edited || !isTalk(this.#session, message)) return undefined;
    this.#editTimes.set(id, edited);
    return this.#read("edit", message);
  }

  async #read(type: "message" | "edit", message: GatewayMessageCreateDispatchData): Promise<Incoming> {
    const place = await this.#session.locate(message.guild_id, message.channel_id);
    return { type, ...readMessage(this.#session, place, message) };
  }

  /** Hands a channel's events over in wire order. None waits for the answer to another, or `stop` would. */
  async #deliver(channel: string, event: ReadEvent): Promise<void> {
    const reading = Promise.resolve(event).catch(this.#session.logFailure("Could not read a Discord event"));
    let answered: Promise<void> | undefined;
    await this.#order.add(channel, reading, (incoming) => {
      if (incoming && !this.#session.closed) answered = this.#inbox.receive(incoming);
    });
    await answered;
  }
}
