import { setTimeout as sleep } from "node:timers/promises";
import { backOff } from "../../base/back-off.ts";
import { channelPath, type Place } from "../../base/place.ts";
import type { Telemetry } from "../../base/telemetry.ts";
import type { Store } from "../../store/store.ts";
import { bookFor, type ChannelBooking, confirmSlot } from "./pacer.ts";
import { DeliveryError, type Platform, type Post, type Posted } from "./platform.ts";
import { postsOf, type Words } from "./posts.ts";

export interface SendOptions {
  /** An earlier attempt had no answer, so look for the post before sending it. */
  unsure?: boolean;
  /** Where in the thread to look from. */
  after?: string;
  /** Asked at the last moment before each attempt; false calls the post off. */
  stillWanted?(): Promise<boolean>;
  signal?: AbortSignal;
  /** The id of the person who caused the post, whose part of the pace it uses. */
  person?: string;
}

const MOST_ATTEMPTS = 6;
const waitMs = backOff(500);

/** Gets one post to a platform: paced, and once, though no platform promises that. */
export class PostSender {
  readonly #store: Store;
  readonly #telemetry: Telemetry;

  constructor(store: Store, telemetry: Telemetry) {
    this.#store = store;
    this.#telemetry = telemetry;
  }

  /** Resolves to nothing if the post was called off. Throws the last `DeliveryError` if it cannot be made. */
  async send(
    platform: Platform,
    place: Place,
    post: Post,
    options: SendOptions = {},
  ): Promise<Posted | undefined> {
    let unsure = options.unsure ?? false;
    for (let attempt = 1; ; attempt++) {
      try {
        const found = unsure ? await platform.findPost(place, post, options.after) : undefined;
        if (found) return found;
        const slot = await this.#waitForSlot(platform, place, post, options);
        if (options.stillWanted && !(await options.stillWanted())) return undefined;
        const posted = await platform.post(place, post);
        await this.#changePace(platform, place, ({ state, people }) => ({
          at: slot,
          people,
          state: confirmSlot(platform.pace, state, slot, Date.now()),
        })).catch(() => {});
        return posted;
      } catch (error) {
        if (!(error instanceof DeliveryError) || !isPassing(error) || attempt === MOST_ATTEMPTS) throw error;
        unsure ||= error.kind === "unsure";
        this.#telemetry.measure("post_retries", 1);
        this.#telemetry.log.warn(
          { channel: channelPath(place), failure: error.kind, attempt },
          "post failed",
        );
        await sleep(error.retryAfterMs || waitMs(attempt - 1), undefined, { signal: options.signal });
      }
    }
  }

  /** For words that no log keeps, such as the answer to a command. Resolves to the first post. */
  async say(
    platform: Platform,
    place: Place,
    name: string,
    words: Words,
    options?: SendOptions,
  ): Promise<Posted | undefined> {
    const posted = [];
    for (const post of postsOf(platform, name, words))
      posted.push(await this.send(platform, place, post, options));
    return posted[0];
  }

  /** Resolves to the time that was booked. */
  async #waitForSlot(
    platform: Platform,
    place: Place,
    post: Post,
    { signal, person }: SendOptions,
  ): Promise<number> {
    const { at, isTurn } = await this.#changePace(platform, place, (last) =>
      bookFor(platform.pace, last, { now: Date.now(), byPersona: post.speaker !== undefined, person }),
    );
    if (at > Date.now()) await sleep(at - Date.now(), undefined, { signal });
    return isTurn ? this.#waitForSlot(platform, place, post, { signal }) : at;
  }

  async #changePace(
    platform: Platform,
    place: Place,
    change: (last: ChannelBooking) => ChannelBooking,
  ): Promise<ChannelBooking> {
    const none: ChannelBooking = { at: 0, state: [] };
    if (platform.pace.length === 0) return none;
    return (
      (await this.#store.transient.update<ChannelBooking>(`pace:${channelPath(place)}`, (last = none) =>
        change(last),
      )) ?? none
    );
  }
}

export const isPassing = (error: DeliveryError): boolean => error.kind === "wait" || error.kind === "unsure";
