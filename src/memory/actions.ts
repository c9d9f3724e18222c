import type { Place } from "../base/place.ts";
import type { Memory } from "./memory.ts";
import { type Remembered, standing } from "./remembered.ts";

/** A channel's action items. They are memory entries, so they share its ids, its switch and `forget`. */
export class Actions {
  readonly #memory: Memory;

  constructor(memory: Memory) {
    this.#memory = memory;
  }

  /** Soonest due first; those without a date come last. */
  async open(place: Place): Promise<Remembered[]> {
    if (!(await this.#memory.isOn(place))) return [];
    const dateOf = ({ due = "9999" }: Remembered): string => due;
    return standing(await this.#memory.list(place))
      .filter(({ type, party }) => type === "action" && party === undefined)
      .sort((a, b) => dateOf(a).localeCompare(dateOf(b)));
  }

  /** Resolves to the item, or to nothing if no open item has this id. */
  async close(place: Place, id: number): Promise<Remembered | undefined> {
    const isOpen = (await this.open(place)).some((action) => action.id === id);
    return isOpen ? this.#memory.amend(place, id, { done: true }) : undefined;
  }
}
