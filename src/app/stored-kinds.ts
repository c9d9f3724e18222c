import { offersKind } from "../core/commands/reading/offers.ts";
import { CORE_KINDS } from "../core/erasure/core-kinds.ts";
import type { ErasureParts } from "../core/erasure/erase.ts";
import type { StoredKind } from "../core/erasure/stored-kind.ts";
import { Rooms } from "../core/log/rooms.ts";
import { FEATURES } from "../features/index.ts";
import { Memory } from "../memory/memory.ts";
import { WEB_KINDS } from "../platforms/web/stored.ts";
import { Records } from "../record/records.ts";
import type { Store } from "../store/store.ts";

/** Every kind of key in the store. Each scenario ends by checking that it stored no other. */
const STORED_KINDS: StoredKind[] = [
  ...CORE_KINDS,
  offersKind,
  ...FEATURES.flatMap(({ kinds = [] }) => kinds),
  ...WEB_KINDS,
];

export function erasureParts(store: Store): ErasureParts {
  const memory = new Memory(store);
  return {
    store,
    memory,
    rooms: new Rooms(store.lists),
    records: new Records(store, memory),
    kinds: STORED_KINDS,
  };
}
