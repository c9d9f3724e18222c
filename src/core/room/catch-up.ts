import { setTimeout as sleep } from "node:timers/promises";
import { backOff } from "../../base/back-off.ts";
import { type Place, threadPath } from "../../base/place.ts";
import { isHeard, type Room } from "../log/room.ts";
import { roomKey } from "../log/rooms.ts";
import type { Uses } from "./parts.ts";
import { DeliveryError, type Incoming, type Message, type Platform, ThreadDeleted } from "./platform.ts";
import { isPassing } from "./post-sender.ts";
import { RetryQueue } from "./retry-queue.ts";
import { type OpenMark, openMark } from "./thread-keys.ts";

type CatchUpParts = Uses<"store" | "rooms" | "crashGuard" | "telemetry">;

export type ThreadEvent = Exclude<Incoming, { type: "command" | "connected" }>;

const waitMs = backOff(500, 10_000);
const MOST_TASKS = 1_000;
/** Time for a platform's history to show a message that it has only just taken. */
const SECOND_LOOK_MS = 1_000;

/** What reading a platform's threads after an outage works with. */
export interface Rereading<Parts> {
  parts: Parts;
  platform: Platform;
  /** Rejects only with a failure that can wait. */
  take: (event: ThreadEvent) => Promise<void>;
  closing: AbortSignal;
}

/**
 * Makes up for events that did not reach us or could not be saved. It keeps no mark of how far it has read:
 * an event can be lost at any time and by any process, so each thread is held against its whole log.
 */
export class CatchUp {
  readonly #with: Rereading<CatchUpParts>;
  readonly #queue: RetryQueue;

  constructor(given: Rereading<CatchUpParts>) {
    const { parts, platform, closing } = given;
    this.#with = given;
    this.#queue = new RetryQueue({
      name: "catching up",
      platform: platform.name,
      waitMs,
      closing,
      telemetry: parts.telemetry,
    });
  }

  keepTrying(name: string, task: () => Promise<void>): void {
    this.#queue.add(name, task);
  }

  /** Past a limit an event is not held in memory, and is read from its thread instead. */
  takeLater(event: ThreadEvent): void {
    if (this.#queue.size >= MOST_TASKS) return this.readOpenRooms();
    const id = "id" in event ? event.id : roomKey(event.place);
    this.keepTrying(`${event.type} ${event.place.channel} ${id}`, () => this.#with.take(event));
  }

  readOpenRooms(): void {
    const { values } = this.#with.parts.store;
    this.keepTrying("open rooms", async () => {
      for (const key of await values.keys(`open:${this.#with.platform.name}/`)) {
        const mark = await values.get<OpenMark>(key);
        if (mark) this.keepTrying(key, () => this.readThread(mark.place));
      }
    });
  }

  /** Takes in what an open room has missed. Rejects only with a failure that can wait. */
  async readThread(place: Place): Promise<void> {
    const { store, rooms, crashGuard, telemetry } = this.#with.parts;
    const mark = await store.values.get<OpenMark>(openMark(place));
    const room = await rooms.read(roomKey(place));
    if (!mark || !room || room.status === "ended") return;
    try {
      const name = `history:${threadPath(place)}`;
      const run = (): Promise<ThreadEvent[]> =>
        crashGuard.whileWaiting(name, this.#missedIn(room, mark.from));
      const missed = await crashGuard.watch(name, { run, closing: this.#with.closing });
      for (const event of missed ?? []) {
        if (!this.#with.closing.aborted) await this.#with.take(event);
      }
    } catch (error) {
      if (!(error instanceof DeliveryError) || isPassing(error)) throw error;
      if (error instanceof ThreadDeleted)
        return this.#with.take({ type: "closed", place, reason: "deleted" });
      telemetry.log.warn({ room: room.key, reason: error.message }, "cannot read the thread");
      // We may only have been shut out of the channel, so its rooms end and nothing is erased.
      if (error.kind === "gone")
        await this.#with.take({ type: "closed", place: { ...place, thread: undefined }, reason: "archived" });
    }
  }

  async #missedIn(room: Room, from: number): Promise<ThreadEvent[]> {
    const { place } = room;
    // A direct message is one thread for years, of which the room is only the end.
    const since = place.thread === place.channel ? from : undefined;
    // Listed before the history is read, so that what is logged meanwhile is not taken for deleted.
    const known = room.talk.filter(isHeard).flatMap(({ messageId }) => messageId ?? []);
    const history = await this.#with.platform.history(place, { since });

    const changes = history.flatMap((message): ThreadEvent[] => {
      const logged = room.messages.get(message.id);
      if (logged) return message.edited ? [{ ...message, place, type: "edit" }] : [];
      return message.id !== place.thread && message.at >= from
        ? [{ ...message, place, type: "message" }]
        : [];
    });
    // The thread's first message may be our opener, which no history shows.
    let deleted = absentFrom(history, known).filter((id) => id !== place.thread);
    if (deleted.length > 0) {
      await sleep(SECOND_LOOK_MS);
      deleted = absentFrom(await this.#with.platform.history(place, { withPersonas: true }), deleted);
    }
    return [...deleted.map((id): ThreadEvent => ({ type: "delete", place, id })), ...changes];
  }
}

/** An empty history proves nothing: it is also what Discord shows a bot that may not read it. */
function absentFrom(history: Message[], ids: string[]): string[] {
  const present = new Set(history.map(({ id }) => id));
  return present.size === 0 ? [] : ids.filter((id) => !present.has(id));
}
