import { setTimeout as sleep } from "node:timers/promises";
import type { Place } from "../base/place.ts";
import { messageOf } from "../base/problem.ts";
import { roomKey } from "../log/rooms.ts";
import { isPassing } from "./courier.ts";
import type { Uses } from "./parts.ts";
import { DeliveryError, type Incoming, type Platform } from "./platform.ts";

type CatchUpParts = Uses<"store" | "rooms" | "telemetry">;

/** An event can be acknowledged and then lost with its process, and clocks differ, so we look further back. */
const MARGIN_MS = 10 * 60_000;
const MARK_EVERY_MS = 60_000;
const RETRY_MS = 2_000;

/** Reads what was said in open rooms while events could not reach us, and takes it in like any other event. */
export class CatchUp {
  readonly #parts: CatchUpParts;
  readonly #platform: Platform;
  readonly #receive: (incoming: Incoming) => Promise<void>;
  readonly #closing: AbortSignal;
  #wanted = false;
  #running = false;

  constructor(
    parts: CatchUpParts,
    platform: Platform,
    receive: (incoming: Incoming) => Promise<void>,
    closing: AbortSignal,
  ) {
    this.#parts = parts;
    this.#platform = platform;
    this.#receive = receive;
    this.#closing = closing;
    const timer = setInterval(() => void this.#markUpToDate().catch(() => {}), MARK_EVERY_MS).unref();
    closing.addEventListener("abort", () => clearInterval(timer));
  }

  /** Runs in the background, and once more if it is asked for meanwhile. */
  request(): void {
    this.#wanted = true;
    if (!this.#running) void this.#run();
  }

  get #mark(): string {
    return `heard-until:${this.#platform.name}`;
  }

  async #markUpToDate(): Promise<void> {
    if (!this.#running && this.#platform.connected())
      await this.#parts.store.values.set(this.#mark, Date.now());
  }

  async #run(): Promise<void> {
    const { store, telemetry } = this.#parts;
    this.#running = true;
    while (this.#wanted && !this.#closing.aborted) {
      this.#wanted = false;
      try {
        const since = ((await store.values.get<number>(this.#mark)) ?? MARGIN_MS) - MARGIN_MS;
        for (const key of await store.values.keys(`open:${this.#platform.name}/`)) {
          const place = await store.values.get<Place>(key);
          if (place && !this.#closing.aborted) await this.#readThread(place, since);
        }
      } catch (error) {
        telemetry.log.warn(
          { platform: this.#platform.name, reason: messageOf(error) },
          "catching up is held up",
        );
        this.#wanted = true;
      }
      if (this.#wanted) await sleep(RETRY_MS, undefined, { ref: false });
    }
    this.#running = false;
  }

  async #readThread(place: Place, since: number): Promise<void> {
    try {
      const history = await this.#platform.history(place, { since });
      const room = history.length > 0 ? await this.#parts.rooms.read(roomKey(place)) : undefined;
      for (const message of room ? history : []) {
        const logged = room?.messages.get(message.id);
        if (this.#closing.aborted || message.id === place.thread) continue;
        if (!logged && message.at >= (room?.opened.at ?? 0) - 1_000)
          await this.#receive({ ...message, place, type: "message" });
        else if (logged?.type === "heard" && logged.text !== message.text)
          await this.#receive({ ...message, place, type: "edit" });
      }
    } catch (error) {
      if (!(error instanceof DeliveryError)) throw error;
      if (error.kind === "wait") {
        await sleep(error.retryAfterMs, undefined, { signal: this.#closing });
        return this.#readThread(place, since);
      }
      if (isPassing(error)) throw error;
      this.#parts.telemetry.log.warn(
        { room: roomKey(place), reason: error.message },
        "cannot read the thread",
      );
    }
  }
}
