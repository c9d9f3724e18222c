import type { Place } from "../../base/place.ts";
import { isSaid, type Room, talkAfter } from "../log/room.ts";
import type { Step } from "../steps/step.ts";
import type { Uses } from "./parts.ts";

/** A quicker answer needs no sign, and changes within this time are shown as one. */
const DELAY_MS = 500;
const RENEW_MS = 8_000;

/** Those whom a step that began at the entry `from` has yet to give their turn. */
export function thinkersOf(room: Room, { who, thinkers, background }: Step, from: number): string[] {
  if (!who || background) return [];
  if (!thinkers) return [who];
  const turns = talkAfter(room, from).filter(isSaid);
  return thinkers.filter((name) => !turns.some(({ speaker }) => speaker.name === name));
}

/** Keeps one room's "Vex is thinking…" up while there is such work. Nothing waits for it. */
export class ThinkingSign {
  readonly #parts: Uses<"platformAt" | "telemetry">;
  #room: Room | undefined;
  #names: string[] = [];
  #state = "";
  #isUp = false;
  #workingIn: Place | undefined;
  #timer: NodeJS.Timeout | undefined;
  #sending = Promise.resolve();

  constructor(parts: Uses<"platformAt" | "telemetry">) {
    this.#parts = parts;
  }

  show(room: Room, names: string[], isPosting: boolean): void {
    // Taking it down is a call too, which the last turn's post should not queue behind.
    if (names.length === 0) return isPosting ? this.#stopRenewing() : this.takeDown();
    // A post takes the sign down, so it is put up again after each.
    const state = JSON.stringify([names, room.lastMessageId]);
    if (state === this.#state) return;
    [this.#room, this.#names, this.#state] = [room, [...new Set(names)], state];
    this.#sendIn(DELAY_MS);
  }

  /** With no place, the work is over. */
  showWorking(place: Place | undefined): void {
    const where = place ?? this.#workingIn;
    if (!where || (place && this.#workingIn)) return;
    this.#workingIn = place;
    this.#parts.platformAt(where).showWorking?.(where, place !== undefined);
  }

  takeDown(): void {
    this.#stopRenewing();
    if (this.#isUp) this.#send();
  }

  #stopRenewing(): void {
    clearTimeout(this.#timer);
    [this.#names, this.#state] = [[], ""];
  }

  #sendIn(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#send();
      this.#sendIn(RENEW_MS);
    }, ms);
  }

  #send(): void {
    const place = this.#room?.place;
    if (!place) return;
    this.#isUp = this.#names.length > 0;
    const platform = this.#parts.platformAt(place);
    // In order, and with the names as they are by then, so that a slow call cannot leave the sign up.
    this.#sending = this.#sending.then(() => platform.showThinking?.(place, this.#names));
    this.#parts.telemetry.track(this.#sending);
  }
}
