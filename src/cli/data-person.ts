import { randomUUID } from "node:crypto";
import type { Place } from "../base/place.ts";
import type { Shelf } from "../cast/shelves.ts";
import type { Entry } from "../log/entry.ts";
import { Rooms } from "../log/rooms.ts";
import { Memory } from "../memory/memory.ts";
import type { Remembered } from "../memory/remembered.ts";
import { webKey } from "../platforms/web/places.ts";
import type { Stored } from "../platforms/web/threads.ts";
import { OWNER_ID } from "../platforms/web/wire.ts";
import type { Minutes, Quote } from "../record/minutes.ts";
import { Records } from "../record/records.ts";
import { erasePersonFromRoom } from "../room/erase-person.ts";
import type { ErasureParts } from "../room/erasure.ts";
import { type Known, personOf, Traces } from "../room/traces.ts";
import type { Schedule } from "../schedule/schedules.ts";
import { personPath } from "../seats/ledger.ts";
import type { Row } from "../store/export-file.ts";
import type { Store } from "../store/store.ts";
import { eraseFromWebThread } from "./data-web.ts";

// What is one person's, in each kind of thing that is stored.

const kindOf = (key: string): string => key.slice(0, key.indexOf(":"));

/** Values that belong to one person alone. */
function isTheirs(key: string, value: unknown, id: string): boolean {
  if (kindOf(key) === "schedule") return (value as Schedule).by?.id === id;
  if (key === webKey("name")) return id === OWNER_ID;
  return ["own-cast", "zone"].includes(kindOf(key)) && key.endsWith(`/${id}`);
}

/** Their part of something that others have a part in. It holds nobody else's words. */
const EXCERPTS: Record<string, (value: never, id: string) => object[]> = {
  room(entry: Entry, id) {
    const by = "by" in entry ? entry.by : undefined;
    const person = entry.type === "heard" ? entry.author : by;
    if (person?.id !== id) return [];
    return [entry.type === "opened" ? { ...entry, setup: undefined } : entry];
  },
  "web-thread": (message: Stored, id) => (message.author?.id === id ? [message] : []),
  memory: (batch: Remembered[], id) =>
    batch.filter(
      ({ people = [], owner }) =>
        owner?.id === id || (people.length > 0 && people.every((each) => each === id)),
    ),
  record({ minutes }: { minutes: Minutes }, id) {
    const quotes: Quote[] = [
      ...[...minutes.decisions, ...minutes.actions].map(({ quote }) => quote),
      ...minutes.disagreements.flatMap(({ sides }) => sides),
      ...minutes.remarks,
    ].filter(({ person }) => person === id);
    const attended = minutes.people.find((person) => person.id === id);
    return attended
      ? [{ date: minutes.date, party: minutes.party, link: minutes.link, attended, quotes }]
      : [];
  },
  cast: ({ items }: Shelf, id) => items.filter(({ maker }) => maker.id === id),
};

/** An excerpt is for reading: it cannot be put back without what stood around it. */
export const isExcerpt = ({ key }: Row): boolean => kindOf(key) === "excerpt";

export function rowsOfPerson(row: Row, id: string): Row[] {
  if (row.type === "counter" && row.key.startsWith(`spend:${personPath(id)}/`))
    return [{ type: "value", key: `excerpt:${row.key}`, value: row.total }];
  if (!("value" in row)) return [];
  if (isTheirs(row.key, row.value, id)) {
    const wake: Row[] =
      kindOf(row.key) === "schedule"
        ? [{ type: "wake", key: row.key, at: (row.value as Schedule).next }]
        : [];
    return [row, ...wake];
  }
  const excerpts = EXCERPTS[kindOf(row.key)]?.(row.value as never, id) ?? [];
  return excerpts.map((value) => ({ type: "value", key: `excerpt:${row.key}`, value }));
}

/** Resolves to whether anything was theirs. Each part can be run again after a crash. */
export async function eraseEverywhere(store: Store, id: string): Promise<boolean> {
  const memory = new Memory(store);
  const parts = { store, memory, rooms: new Rooms(store.lists), records: new Records(store, memory) };
  let found = false;
  const channels = await knownByChannel(parts, id);
  const knownAt = (key: string): Known =>
    channels.get(channelOf(key).join("/")) ?? { names: [], remembered: [] };

  // Before the logs, which say what to look for.
  for (const key of await store.lists.names("web-thread:")) {
    const traces = new Traces(
      id,
      await parts.rooms.entries(key.replace("web-thread:", "room:")),
      knownAt(key),
    );
    await store.lock(key, () => eraseFromWebThread(store, key, traces));
    found ||= traces.tookPart;
  }
  for (const key of await store.lists.names("room:"))
    found = (await erasePersonFromRoom(parts, key, id, knownAt(key))) || found;
  for (const key of await store.values.keys("")) {
    const value = await store.values.get(key);
    if (value === undefined || rowsOfPerson({ type: "value", key, value }, id).length === 0) continue;
    found = true;
    if (kindOf(key) === "record") channels.set(channelOf(key).join("/"), knownAt(key));
    else if (kindOf(key) === "cast")
      await store.values.update<Shelf>(key, (shelf) => withoutMaker(shelf, id));
    else await store.values.delete(key);
  }
  for (const path of channels.keys()) {
    const [platform = "", workspace = "", channel = ""] = path.split("/");
    const place: Place = { platform, workspace, channel };
    await memory.erasePerson(place, { id });
    await parts.records.erasePerson(place, { id });
  }
  found = (await store.transfer.erase(personPath(id))) > 0 || found;
  await store.scrub();
  return found || channels.size > 0;
}

/** Has only the channels whose rooms or memory know the person. */
async function knownByChannel({ store, rooms }: ErasureParts, id: string): Promise<Map<string, Known>> {
  const channels = new Map<string, Known>();
  function knownAt(key: string): Known {
    const path = channelOf(key).join("/");
    const known = channels.get(path) ?? { names: [], remembered: [] };
    channels.set(path, known);
    return known;
  }
  for (const key of await store.lists.names("room:")) {
    for (const person of (await rooms.entries(key)).map(personOf))
      if (person?.id === id && !knownAt(key).names.includes(person.name))
        knownAt(key).names.push(person.name);
  }
  for (const key of await store.lists.names("memory:")) {
    for (const { people, owner, text } of (await store.lists.read<Remembered[]>(key)).flatMap(
      ({ value }) => value,
    ))
      if (people?.includes(id) || owner?.id === id) knownAt(key).remembered.push(text);
  }
  return channels;
}

/** The platform, workspace and channel in a key. */
export const channelOf = (key: string): string[] =>
  key
    .slice(key.indexOf(":") + 1)
    .split("/")
    .slice(0, 3);

function withoutMaker(shelf: Shelf | undefined, id: string): Shelf | undefined {
  const items = shelf?.items.filter(({ maker }) => maker.id !== id) ?? [];
  return shelf && items.length > 0 ? { ...shelf, items, revision: randomUUID() } : undefined;
}
