import { z } from "zod";
import { channelPath, type Place } from "../../base/place.ts";
import { concerns, type ErasureRequest, keptAfter } from "../../core/erasure/request.ts";
import { excerptsOf, placeInKey, type StoredKind } from "../../core/erasure/stored-kind.ts";
import type { Store } from "../../store/store.ts";
import type { Agreement } from "./agreement.ts";
import { t } from "./lines.ts";
import { changeSchedule, removeSchedule, type Schedule, scheduleIn, schedulesUnder } from "./schedules.ts";

/** The schedules whose topic a request takes back. A person's go even without one. */
const concerned = async (request: ErasureRequest, store: Store): Promise<Schedule[]> =>
  (await schedulesUnder(store, channelPath(request.place))).filter(
    ({ by, topic, messageId, thread }) =>
      concerns(request, { messageId, thread, people: by && [by.id] }) &&
      (request.type === "person" || (topic !== "" && keptAfter(request, topic)?.text !== topic)),
  );

const schedule: StoredKind = {
  name: "schedule",
  rowsOf(row, person) {
    const { by, next } = scheduleIn(row.key, row.value);
    return by?.id === person ? [row, { type: "wake", key: row.key, at: next }] : [];
  },
  wordsOf: async (request, store) => (await concerned(request, store)).map(({ topic }) => topic),
  async erase({ request, strikerFor }, store) {
    const lost = [];
    // Without its topic a schedule would start to read the channel, which nobody asked for.
    for (const found of await concerned(request, store)) {
      const topic = keptAfter(request, found.topic)?.text;
      await (topic ? changeSchedule(store, found, { topic }) : removeSchedule(store, found));
      if (!topic) lost.push({ type: "schedule", counted: (count: number) => t("counted", { count }) });
    }
    for (const found of await schedulesUnder(store, channelPath(request.place))) {
      const quote = found.picked?.agreement.quote;
      if (quote && strikerFor(undefined)(quote) !== quote)
        await changeSchedule(store, found, { picked: undefined });
    }
    return lost;
  },
  sourcesOn: async (platform, store) =>
    (await schedulesUnder(store, platform)).flatMap(({ place, topic, messageId: id, thread, at }) =>
      topic && id && at ? { place: { ...place, thread }, id, at } : [],
    ),
};

/** A message that a scheduled room took up. With it, deleting the message finds the room that quotes it. */
const Quoted = z.object({
  quote: z.string(),
  people: z.array(z.string()),
  messageId: z.string().optional(),
  thread: z.string().optional(),
  at: z.number(),
});
type Quoted = z.infer<typeof Quoted>;

export async function noteQuoted(
  store: Store,
  place: Place,
  { quote, people, messageId, thread }: Agreement,
): Promise<void> {
  const quoted: Quoted = { quote, people, messageId, thread, at: Date.now() };
  if (messageId) await store.values.set(`quoted:${channelPath(place)}/${messageId}`, quoted);
}

async function quotedUnder({ values }: Store, path: string): Promise<(Quoted & { key: string })[]> {
  const found = [];
  for (const key of await values.keys(`quoted:${path}`)) {
    const quoted = Quoted.optional().parse(await values.get(key));
    if (quoted) found.push({ ...quoted, key });
  }
  return found;
}

async function takenBack(request: ErasureRequest, store: Store): Promise<(Quoted & { key: string })[]> {
  const path = `${channelPath(request.place)}/${"messageId" in request ? request.messageId : ""}`;
  const all = await quotedUnder(store, path);
  return all.filter((quoted) => concerns(request, quoted) && !keptAfter(request, quoted.quote));
}

const quoted: StoredKind = {
  name: "quoted",
  rowsOf(row, person) {
    const found = Quoted.parse(row.value);
    return excerptsOf(row, found.people.includes(person) ? [found] : []);
  },
  wordsOf: async (request, store) => (await takenBack(request, store)).map(({ quote }) => quote),
  async erase({ request, strikerFor }, store) {
    const all = request.type === "forget" ? await quotedUnder(store, `${channelPath(request.place)}/`) : [];
    const forgotten = all.filter(({ quote }) => strikerFor(undefined)(quote) !== quote);
    for (const { key } of [...forgotten, ...(await takenBack(request, store))])
      await store.values.delete(key);
  },
  sourcesOn: async (platform, store) =>
    (await quotedUnder(store, `${platform}/`)).map(({ key, messageId = "", thread, at }) => ({
      place: { ...placeInKey(key), thread, privacy: undefined },
      id: messageId,
      at,
    })),
};

export const SCHEDULE_KINDS: StoredKind[] = [schedule, quoted, { name: "schedule-count" }];
