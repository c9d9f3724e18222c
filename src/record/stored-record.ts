import { type Place, threadPath } from "../base/place.ts";
import type { Store } from "../store/store.ts";
import type { Minutes } from "./minutes.ts";

/** A record as it is stored: apart from its room's log, so that it outlasts it. */
export interface StoredRecord {
  place: Place;
  openedAt: number;
  /** The room's entries that it covers. */
  sources: { first: number; last: number };
  /** People's messages, by which an edit or a deletion finds its part once the transcript has expired. */
  messages?: { id: string; seq: number; person: string; link?: string }[];
  keepsake: boolean;
  minutes: Minutes;
  /** Set from an edit or a deletion until the record has been made again. */
  stale?: {
    /** The messages that were edited, and of those the ones that no longer hold the words of their commitment. */
    edited: number[];
    reworded: number[];
    /** Its post was erased before it went out. */
    unposted?: boolean;
  };
}

export const recordKey = ({ place, openedAt }: Pick<StoredRecord, "place" | "openedAt">): string =>
  `record:${threadPath(place)}/${openedAt}`;

export async function recordsUnder({ values }: Store, path: string): Promise<StoredRecord[]> {
  const records = await Promise.all(
    (await values.keys(`record:${path}/`)).map((key) => values.get<StoredRecord>(key)),
  );
  return records.filter((stored) => stored !== undefined);
}
