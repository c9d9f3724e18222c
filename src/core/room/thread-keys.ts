import { type Place, threadPath } from "../../base/place.ts";
import type { Store } from "../../store/store.ts";

/** Held while a thread's events are taken in, so that they are logged one at a time and in order. */
export const intakeLock = (place: Place): string => `intake:${threadPath(place)}`;

/** Marks a thread whose room is open, for catching up after an outage. */
export const openMark = (place: Place): string => `open:${threadPath(place)}`;

export interface OpenMark {
  place: Place;
  /** The room has been listening since this time. */
  from: number;
}

export async function markOpen(store: Store, place: Place, from: number): Promise<void> {
  await store.values.update<OpenMark>(openMark(place), (known) => known ?? { place, from });
}
