import { LRUCache } from "lru-cache";
import type { Setup } from "./entry.ts";

/** By their JSON. */
const copies = new LRUCache<string, object>({
  maxSize: 1_000_000,
  sizeCalculation: (_, json) => json.length,
});

function shared<T extends object>(value: T): T {
  const json = JSON.stringify(value);
  if (!copies.has(json)) copies.set(json, value);
  return (copies.get(json) as T | undefined) ?? value;
}

/** Each room's log holds its party and personas whole. In memory, rooms with the same ones share them. */
export function shareSetup(setup: Partial<Setup>): void {
  if (setup.party) setup.party = shared(setup.party);
  if (setup.cast) setup.cast = setup.cast.map(shared);
}
