import { audiencePath, type Place } from "../../base/place.ts";
import type { Remembered } from "../../memory/remembered.ts";
import type { StoredRecord } from "../../record/stored-record.ts";
import { readRows, type Row } from "../../store/export-file.ts";
import { erase, type ErasureParts } from "./erase.ts";
import { kindOf, placeInKey, type ValueRow } from "./stored-kind.ts";

/** A person's part of any stored row. */
export async function rowsOfPerson(
  { store, kinds }: Pick<ErasureParts, "store" | "kinds">,
  row: Row,
  id: string,
): Promise<Row[]> {
  const kind = kinds.find(({ name }) => name === kindOf(row.key));
  if (row.type === "wake") return [];
  const valued: ValueRow = row.type === "counter" ? { type: "value", key: row.key, value: row.total } : row;
  return (await kind?.rowsOf?.(valued, id, store)) ?? [];
}

/** Resolves to whether anything was theirs. It can be run again after a crash. */
export async function erasePerson(parts: ErasureParts, id: string): Promise<boolean> {
  const places = new Map<string, Place>();
  const names = new Set<string>();
  const privateThreads = new Set<string>();
  for await (const row of readRows(parts.store.transfer.export())) {
    const { thread, privacy: _privacy, ...channel } = placeInKey(row.key);
    const value = "value" in row ? row.value : undefined;
    const threadPlace: Place = { ...channel, thread, privacy: "private-thread" };
    if (isOfPrivateThread(row.key, value)) privateThreads.add(audiencePath(threadPlace));
    const found = namesIn(value, id);
    if (
      found.length === 0 &&
      !isAbout(row.key, value, id) &&
      (await rowsOfPerson(parts, row, id)).length === 0
    )
      continue;
    for (const name of found) names.add(name);
    const place = privateThreads.has(audiencePath(threadPlace)) ? threadPlace : channel;
    places.set(audiencePath(place), place);
  }
  for (const place of places.values()) await erase(parts, { type: "person", place, id, names: [...names] });
  // Also when nobody is found: an earlier run may have been killed just before this.
  await parts.store.scrub({ rewrite: true });
  return places.size > 0;
}

/** Memory and saved casts have a thread in their key only if it is private; a log or a record says so itself. */
const isOfPrivateThread = (key: string, value: unknown): boolean =>
  ["memory", "cast"].includes(kindOf(key))
    ? placeInKey(key).thread !== undefined
    : (value as Partial<StoredRecord> | undefined)?.place?.privacy === "private-thread";

const isAbout = (key: string, value: unknown, id: string): boolean =>
  kindOf(key) === "memory" && (value as Remembered[]).some(({ people }) => people?.includes(id));

/** The names under which a stored value holds this person. */
function namesIn(value: unknown, id: string): string[] {
  if (typeof value !== "object" || value === null) return [];
  if ("id" in value && value.id === id && "name" in value && typeof value.name === "string")
    return [value.name];
  return Object.values(value).flatMap((inner) => namesIn(inner, id));
}
