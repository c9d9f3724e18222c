import { z } from "zod";
import { channelPath } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import type { Catalog, Party } from "../../cast/cast.ts";
import type { Needs } from "../../core/commands/verb.ts";
import type { Store } from "../../store/store.ts";
import { Agreement } from "./agreement.ts";
import { t } from "./lines.ts";
import { Recurrence, timesAfter } from "./recurrence.ts";

const NewSchedule = z.object({
  place: z.object({
    platform: z.string(),
    workspace: z.string(),
    channel: z.string(),
    shared: z.boolean().optional(),
  }),
  /** Absent if the operator's file declares it. */
  by: z.object({ id: z.string(), name: z.string(), roles: z.array(z.string()).optional() }).optional(),
  party: z.string(),
  /** Without one, a party that talks reads the channel for its topic. */
  topic: z.string(),
  when: Recurrence,
  /** That in which it was set, for a channel that has none of its own. */
  language: z.string().optional(),
  /** The message that set it, and its thread: the topic follows an edit, and goes with a deletion. */
  messageId: z.string().optional(),
  thread: z.string().optional(),
  at: z.number().optional(),
});
export type NewSchedule = z.infer<typeof NewSchedule>;

const Schedule = NewSchedule.extend({
  /** Counts up from 1 in each channel and is never used again. */
  id: z.number(),
  /** It moves on only once the room has opened, and never back. */
  next: z.number(),
  paused: z.boolean().optional(),
  /** The id of a request to meet now. */
  called: z.string().optional(),
  /** What the occurrence that is being opened will take up, so that a second attempt opens the same one. */
  picked: z.object({ occurrence: z.string(), agreement: Agreement }).optional(),
  /** The channel has been read up to this time. */
  readUntil: z.number().optional(),
  /** The latest rooms since a person last showed interest. */
  recent: z.array(z.object({ thread: z.string().optional(), openedAt: z.number() })),
  /** How many times in a row there was nothing to take up. */
  quiet: z.number(),
});
export type Schedule = z.infer<typeof Schedule>;

/** A mismatch is a stored shape that changed without an upgrade. The error names fields, and no values. */
export function scheduleIn(key: string, stored: unknown): Schedule {
  const { data, error } = Schedule.safeParse(stored);
  if (data) return data;
  const where = error.issues.map(({ path, code }) => `${path.join(".")} (${code})`).join(", ");
  throw new Error(`Stored ${key} does not fit its schema: ${where}`);
}

export async function readSchedule({ values }: Store, key: string): Promise<Schedule | undefined> {
  const stored = await values.get<unknown>(key);
  return stored === undefined ? undefined : scheduleIn(key, stored);
}

const MOST_IN_A_CHANNEL = 20;

/** Names both the stored schedule and its job. */
export const scheduleKey = ({ place, id }: Pick<Schedule, "place" | "id">): string =>
  `schedule:${channelPath(place)}/${id}`;

export const scheduledParty = (
  { offeredParty }: Needs<"offeredParty">,
  catalog: Catalog,
  id: string,
): Party | undefined => catalog.findParty(id) ?? offeredParty(catalog, id);

export const findsOwnTopic = ({ formats }: Needs<"formats">, party: Party | undefined): boolean =>
  formats[party?.format ?? ""]?.findsOwnTopic === true;

export const readsChannel = (
  services: Needs<"formats">,
  { topic }: Pick<NewSchedule, "topic">,
  party: Party | undefined,
): boolean => topic === "" && !findsOwnTopic(services, party);

const isSame = (one: NewSchedule, other: NewSchedule): boolean => identityOf(one) === identityOf(other);

const identityOf = ({ place, by, party, topic, when }: NewSchedule): string =>
  JSON.stringify([channelPath(place), !by, party, topic, when.cron, when.zone, when.weeks === undefined]);

export async function nextTime(when: Recurrence, after: number): Promise<number> {
  const [next = Number.MAX_SAFE_INTEGER] = await timesAfter(when, after, 1);
  return next;
}

/** The schedules whose path starts so, oldest first within a channel. */
export async function schedulesUnder(store: Store, path: string): Promise<Schedule[]> {
  const keys = await store.values.keys(`schedule:${path}/`);
  const found = await Promise.all(keys.map((key) => readSchedule(store, key)));
  return found.filter((schedule) => schedule !== undefined).sort((a, b) => a.id - b.id);
}

/** The same schedule is never made twice, so a repeated command or a restart finds the first. */
export function addSchedule(store: Store, wanted: NewSchedule): Promise<Schedule> {
  const path = channelPath(wanted.place);
  return store.lock(`schedules:${path}`, async () => {
    const here = await schedulesUnder(store, path);
    let schedule = here.find((other) => isSame(other, wanted));
    if (!schedule) {
      if (here.length >= MOST_IN_A_CHANNEL) throw new Problem(t("channelFull", { most: MOST_IN_A_CHANNEL }));
      const id = (await store.values.update<number>(`schedule-count:${path}`, (last = 0) => last + 1)) ?? 1;
      schedule = { ...wanted, id, next: await nextTime(wanted.when, Date.now()), recent: [], quiet: 0 };
      await store.values.set(scheduleKey(schedule), schedule);
    }
    await store.queue.wake(scheduleKey(schedule), schedule.next);
    return schedule;
  });
}

/** Changes only these fields, and does not bring back a schedule that was removed meanwhile. */
export async function changeSchedule(
  store: Store,
  schedule: Schedule,
  change: Partial<Schedule>,
): Promise<void> {
  const key = scheduleKey(schedule);
  await store.values.update<Schedule>(key, (now) => now && { ...scheduleIn(key, now), ...change });
}

export const removeSchedule = (store: Store, schedule: Schedule): Promise<void> =>
  store.values.delete(scheduleKey(schedule));

/** Makes the stored schedules of these platforms agree with the operator's file. People's own are left alone. */
export async function declareSchedules(
  store: Store,
  declared: NewSchedule[],
  platforms: string[],
): Promise<void> {
  for (const platform of platforms) {
    const wanted = declared.filter(({ place }) => place.platform === platform);
    for (const schedule of await schedulesUnder(store, platform)) {
      if (!schedule.by && !wanted.some((other) => isSame(other, schedule)))
        await removeSchedule(store, schedule);
    }
    for (const schedule of wanted) await addSchedule(store, schedule);
  }
}
