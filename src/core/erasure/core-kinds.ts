import { randomUUID } from "node:crypto";
import { audiencePath, channelPath, workspacePath } from "../../base/place.ts";
import type { SavedCasts } from "../../cast/saved.ts";
import type { Remembered } from "../../memory/remembered.ts";
import { personPath } from "../../models/ledger.ts";
import { isFromRecord } from "../../record/commitments.ts";
import { quotesIn } from "../../record/revise.ts";
import type { StoredRecord } from "../../record/stored-record.ts";
import type { Entry } from "../log/entry.ts";
import { COPIED } from "./copies.ts";
import { excerptsOf, personalKind, placeInKey, type SourceMessage, type StoredKind } from "./stored-kind.ts";

// Logs, memory and records are made from each other, so `erase.ts` revises those three together.

const room: StoredKind = {
  name: "room",
  rowsOf(row, person) {
    const entry = row.value as Entry;
    const by = entry.type === "heard" ? entry.author : "by" in entry ? entry.by : undefined;
    if (by?.id !== person) return [];
    return excerptsOf(row, [entry.type === "opened" ? { ...entry, setup: undefined } : entry]);
  },
};

const memory: StoredKind = {
  name: "memory",
  rowsOf: (row, person) =>
    excerptsOf(
      row,
      (row.value as Remembered[]).filter(
        ({ people = [], owner }) =>
          owner?.id === person || (people.length > 0 && people.every((each) => each === person)),
      ),
    ),
  async sourcesOn(platform, { lists }) {
    const sources: SourceMessage[] = [];
    for (const key of await lists.names(`memory:${platform}/`)) {
      for (const entry of (await lists.read<Remembered[]>(key)).flatMap(({ value }) => value)) {
        const { at, source } = entry;
        // While its transcript is kept, a commitment's message is looked for with the rest of its room.
        const isAlone =
          source && isFromRecord(entry) && (await lists.read(source.room, { upTo: 1 })).length === 0;
        const [id, thread] = isAlone
          ? [source.messages?.[0], placeInKey(source.room).thread]
          : [entry.messageId, entry.thread];
        if (id && thread) sources.push({ place: { ...placeInKey(key), thread }, id, at });
      }
    }
    return sources;
  },
};

const record: StoredKind = {
  name: "record",
  rowsOf(row, person) {
    const { minutes } = row.value as StoredRecord;
    const { date, party, link, people } = minutes;
    const attended = people.find(({ id }) => id === person);
    const quotes = quotesIn(minutes).filter((quote) => quote.person === person);
    return excerptsOf(row, attended ? [{ date, party, link, attended, quotes }] : []);
  },
};

const savedCast: StoredKind = {
  name: "cast",
  rowsOf: (row, person) =>
    excerptsOf(
      row,
      (row.value as SavedCasts).items.filter(({ maker }) => maker.id === person),
    ),
  async erase({ request }, { values }) {
    if (request.type !== "person") return;
    for (const pathOf of [workspacePath, channelPath, audiencePath]) {
      await values.update<SavedCasts>(`cast:${pathOf(request.place)}`, (saved) => {
        const items = saved?.items.filter(({ maker }) => maker.id !== request.id) ?? [];
        if (items.length === saved?.items.length) return saved;
        return saved && items.length > 0 ? { ...saved, items, revision: randomUUID() } : undefined;
      });
    }
  },
};

const spend: StoredKind = {
  name: "spend",
  rowsOf: (row, person) =>
    row.key.startsWith(`spend:${personPath(person)}/`) ? excerptsOf(row, [row.value]) : [],
  async erase({ request }, { transfer }) {
    if (request.type === "person") await transfer.erase(personPath(request.id));
  },
};

/** Ids, times and a moderator's settings; and `opening`, which is gone as soon as its room is logged. */
const WITHOUT_WORDS = [
  "memory-state",
  "memory-barred",
  "open",
  "opening",
  "handled",
  "unhandled",
  "edited",
  "paused",
  "settings",
  "doctor",
];

export const CORE_KINDS: StoredKind[] = [
  room,
  memory,
  record,
  savedCast,
  COPIED,
  spend,
  personalKind("own-cast"),
  personalKind("zone"),
  ...WITHOUT_WORDS.map((name) => ({ name })),
];
