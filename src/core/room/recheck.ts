import type { Place } from "../../base/place.ts";
import { DAY_MS } from "../../base/time.ts";
import { repeatedBy } from "../erasure/sources.ts";
import type { SourceMessage } from "../erasure/stored-kind.ts";
import type { Entry } from "../log/entry.ts";
import type { Rereading } from "./catch-up.ts";
import { bookSlot, type PaceState } from "./pacer.ts";
import type { Uses } from "./parts.ts";
import { DeliveryError, type Message, ThreadDeleted } from "./platform.ts";
import { canWait, pause, RetryQueue } from "./retry-queue.ts";

type RecheckParts = Uses<"store" | "rooms" | "kinds" | "telemetry">;

/** Under half of Slack's 50 readings a minute, which the open rooms need too. */
const PACE = [{ burst: 20, everyMs: 3_000 }];
/** Slack's free plan hides messages after 90 days, and they then look deleted. */
const OLDEST_MS = 85 * DAY_MS;
const RETRY_MS = 10_000;

/**
 * After an outage, looks slowly for what was edited or deleted meanwhile, where catching up with the open rooms
 * does not: in ended rooms, among our own posts, and in the messages that anything else was stored from.
 */
export class Recheck {
  readonly #with: Rereading<RecheckParts>;
  /** A new outage adds to it, so the oldest get their turn too. */
  readonly #queue: RetryQueue;
  #pace: PaceState = [];

  constructor(given: Rereading<RecheckParts>) {
    const { parts, platform, closing } = given;
    this.#with = given;
    this.#queue = new RetryQueue({
      name: "looking for deletions",
      platform: platform.name,
      waitMs: () => RETRY_MS,
      closing,
      telemetry: parts.telemetry,
    });
  }

  start(): void {
    if (this.#with.platform.findMessage) this.#queue.add("", () => this.#list());
  }

  /** A thread that we may no longer read is no fault. */
  #check(key: string, check: () => Promise<void>): void {
    this.#queue.add(key, () =>
      check().catch((error: unknown) => {
        if (!(error instanceof DeliveryError) || canWait(error)) throw error;
        this.#with.parts.telemetry.log.debug({ reason: error.message }, "cannot look for deletions");
      }),
    );
  }

  async #list(): Promise<void> {
    const { store, kinds } = this.#with.parts;
    const { name } = this.#with.platform;
    for (const kind of kinds) {
      for (const source of ((await kind.sourcesOn?.(name, store)) ?? []).sort((a, b) => b.at - a.at))
        this.#check(`${source.place.channel}/${source.id}`, () => this.#checkMessage(source));
    }
    // A thread's id starts with its time.
    const timeOf = (key: string): number => Number(key.slice(key.lastIndexOf("/") + 1));
    for (const key of (await store.lists.names(`room:${name}/`)).sort((a, b) => timeOf(b) - timeOf(a)))
      this.#check(key, () => this.#checkThread(key));
  }

  async #checkMessage({ place, id, at }: SourceMessage): Promise<void> {
    if (at < Date.now() - OLDEST_MS) return;
    await this.#inTurn();
    const found = await this.#with.platform.findMessage?.(place, id);
    if (!found) await this.#with.take({ type: "delete", place, id });
    else if (found !== "ours") await this.#takeEdit(found, place);
  }

  async #checkThread(key: string): Promise<void> {
    const log = await this.#with.parts.rooms.entries(key);
    const [opened] = log;
    if (opened?.type !== "opened") return;
    const { place } = opened;
    const sources = sourcesIn(log).filter(({ at }) => at >= Date.now() - OLDEST_MS);
    if (sources.length === 0) return;
    await this.#inTurn();
    // A direct message is one thread for years.
    const since = place.thread === place.channel ? opened.at - DAY_MS : undefined;
    const history = await this.#with.platform
      .history(place, { since, withPersonas: true })
      .catch((error: unknown) => {
        if (!(error instanceof ThreadDeleted)) throw error;
      });
    if (!history) return this.#with.take({ type: "closed", place, reason: "deleted" });
    const present = new Map(history.map((message) => [message.id, message]));
    for (const source of sources) {
      const message = present.get(source.id);
      // A history leaves out the host's posts and can lag, so only a look at the message itself tells.
      await (message ? this.#takeEdit(message, place) : this.#checkMessage({ ...source, place }));
    }
  }

  async #takeEdit(message: Message, place: Place): Promise<void> {
    if (message.edited)
      await this.#with.take({ ...message, place: { ...message.place, ...place }, type: "edit" });
  }

  async #inTurn(): Promise<void> {
    const { at, state } = bookSlot(PACE, this.#pace, { now: Date.now(), byPersona: false });
    this.#pace = state;
    await pause(at - Date.now());
    this.#with.closing.throwIfAborted();
  }
}

/** The messages and posts whose deletion would erase words from this log. */
function sourcesIn(log: Entry[]): Omit<SourceMessage, "place">[] {
  return log.flatMap((entry) => {
    const post = entry.type === "delivery" ? log[entry.of - 1] : undefined;
    const holdsWords = post
      ? post.type === "said" || repeatedBy(post, log).length > 0
      : entry.type !== "handled";
    return holdsWords && "messageId" in entry && entry.messageId ? { id: entry.messageId, at: entry.at } : [];
  });
}
