import { switchLanguage } from "../../base/language.ts";
import { messageOf } from "../../base/problem.ts";
import { DAY_MS, MINUTE_MS } from "../../base/time.ts";
import { languageAt } from "../../core/commands/language.ts";
import { isRefusal } from "../../core/commands/request.ts";
import type { Services } from "../../core/commands/verb.ts";
import { DeliveryError } from "../../core/room/platform.ts";
import { isPassing } from "../../core/room/post-sender.ts";
import { showTime } from "../../dates/zones.ts";
import type { Job } from "../../store/store.ts";
import { t } from "./lines.ts";
import { timesAfter } from "./recurrence.ts";
import { openScheduledRoom, type Occurrence, tell } from "./scheduled-room.ts";
import {
  changeSchedule,
  nextTime,
  readSchedule,
  removeSchedule,
  type Schedule,
  scheduleKey,
} from "./schedules.ts";

const LATE_MS = 5 * MINUTE_MS;

/**
 * Opens whatever room is due, and resolves to the next one's time. An occurrence is named for the time that
 * it was due, and `next` moves on only afterwards: so a crash repeats the attempt, and never the room.
 */
export async function workSchedule(services: Services, { key, closing }: Job): Promise<number | undefined> {
  for (;;) {
    const schedule = await readSchedule(services.store, key);
    const now = Date.now();
    if (!schedule || closing.aborted) return undefined;
    const { called, paused, next, when } = schedule;
    switchLanguage(await languageAt(schedule.place, services, { locale: schedule.language }));

    if (called) {
      // Someone wants it, so earlier rooms that nobody joined no longer count.
      const wanted = { ...schedule, recent: schedule.recent.slice(-1) };
      const remark = t("opener.extra");
      const occurrence = { schedule: wanted, id: `${key}/${called}`, remark, closing };
      await runOccurrence(services, occurrence, { called: undefined });
    } else if (paused) return undefined;
    else if (next > now) return next;
    else {
      const due = (await timesAfter(when, Math.max(next - 1, now - DAY_MS), Infinity, now)).at(-1);
      const movedOn = { next: await nextTime(when, now) };
      if (due === undefined) await changeSchedule(services.store, schedule, movedOn);
      else {
        const remark = now - due > LATE_MS ? t("opener.late", { time: showTime(due, when.zone) }) : undefined;
        await runOccurrence(services, { schedule, id: `${key}/${due}`, remark, closing }, movedOn);
      }
    }
  }
}

/** Pauses a schedule that keeps killing the process before its room is open. */
export async function setScheduleAside(services: Services, key: string): Promise<void> {
  const { store, postSender, platformAt } = services;
  const schedule = await readSchedule(store, key);
  if (!schedule) return;
  const { id, place, next } = schedule;
  await changeSchedule(store, schedule, { paused: true, called: undefined });
  const text = t("paused.crashed", { id });
  await postSender
    .say(platformAt(place), place, `set-aside/${key}/${next}`, { text })
    .catch((error: unknown) => {
      if (!(error instanceof DeliveryError) || isPassing(error)) throw error;
    });
}

async function runOccurrence(
  services: Services,
  occurrence: Occurrence,
  afterwards: Partial<Schedule>,
): Promise<void> {
  const { store, telemetry } = services;
  const { schedule } = occurrence;
  let change: Partial<Schedule> | void = undefined;
  try {
    change = await openScheduledRoom(services, occurrence).catch((error: unknown) => {
      const isUndeliverable = error instanceof DeliveryError && error.kind !== "refused";
      if (!isRefusal(error) || isUndeliverable) throw error;
      return tell(services, occurrence, { text: t("failed", { id: schedule.id, reason: error.message }) });
    });
  } catch (error) {
    // The queue tries again, until the occurrence is a day late.
    if (!(error instanceof DeliveryError) || isPassing(error)) throw error;
    telemetry.log.warn({ schedule: scheduleKey(schedule), reason: messageOf(error) }, "cannot meet");
    if (error.kind === "gone") return removeSchedule(store, schedule);
  }
  await changeSchedule(store, schedule, { ...change, ...afterwards, picked: undefined });
}
