import type { Chrono, ParsedComponents } from "chrono-node";
import { Problem } from "../base/problem.ts";
import { DAY_MS, dayOf, MINUTE_MS, showDay } from "../base/time.ts";
import { shorten } from "../base/wording.ts";
import { t } from "./lines.ts";
import { FIRST_PLAIN_HOUR, splitTimeOfDay } from "./time-of-day.ts";
import { instantOf, splitZone, wallClock } from "./zones.ts";

export interface Moment {
  /** As `2027-01-31`, in `zone`. */
  day: string;
  /** Absent if only a day was named. */
  at?: number;
  zone: string;
  /** The words were a length of time, such as `in 2 days`, so `at` is that far from now. */
  relative?: boolean;
}

/** The words are no date at all, as opposed to an unclear one. */
export class NotADate extends Problem {}

const LONGEST_WORDS = 80;
const FURTHEST_MS = 2 * 366 * DAY_MS;
const LENGTH = /^(?:in |for |within )?(?:\d{1,4} ?|[a-z]+ |half an )(?:minute|min|hour|day|week|month)s?$/i;

/** One time to come, in words. `zoneOf` is asked only if the words need a zone and name none. */
export async function readMoment(
  text: string,
  zoneOf: () => Promise<string>,
  now = Date.now(),
): Promise<Moment> {
  const typed = text.trim().replace(/[.!]$/, "");
  const notADate = new NotADate(t("date.unreadable", { words: shorten(typed, 40) }));
  if (typed === "" || typed.length > LONGEST_WORDS) throw notADate;
  const named = splitZone(typed);
  try {
    return await readEnglish(named, zoneOf, now, notADate);
  } catch (error) {
    const other = error === notADate && (await readOtherLanguage(named, zoneOf, now));
    if (!other) throw error;
    return other;
  }
}

type Zoned = ReturnType<typeof splitZone>;

async function readEnglish(
  named: Zoned,
  zoneOf: () => Promise<string>,
  now: number,
  notADate: NotADate,
): Promise<Moment> {
  const { words, minutes } = splitTimeOfDay(named.words);
  const plain = words.replace(/^(?:on|by|the) |,/gi, "").trim() || (minutes === undefined ? "" : "today");
  const read = async (from: number): Promise<number> =>
    (await dateIn(plain, from)) ?? Promise.reject(notADate);

  if (minutes === undefined && LENGTH.test(plain) && !/^(?:next|this|last) /i.test(plain))
    return checked({ at: await read(now), zone: named.zone ?? "UTC", relative: true }, now);

  await read(now);
  const zone = named.zone ?? (await zoneOf());
  const today = startOfDay(wallClock(now, zone));
  const day = startOfDay(await read(today + DAY_MS / 2));
  refuseUnclear(plain, day, today, minutes !== undefined);
  return momentOf(day, minutes, zone, now);
}

/** In the host's other languages, only a plain day or time: whatever needs judgement is left to the model. */
async function readOtherLanguage(
  named: Zoned,
  zoneOf: () => Promise<string>,
  now: number,
): Promise<Moment | undefined> {
  const { es, zh } = await import("chrono-node");
  const words = named.words.replace(/^(?:para |antes de |antes d(?=el ))?(?:el )?|[之以]?前$/gi, "");
  const read = (parser: Chrono, from: number) => wholeDate(parser, words, from);
  const parser = [es.casual, zh.casual].find((each) => read(each, now));
  if (!parser) return undefined;
  const zone = named.zone ?? (await zoneOf());
  const found = read(parser, startOfDay(wallClock(now, zone)) + DAY_MS / 2);
  const hour = found?.isCertain("hour") ? (found.get("hour") ?? 0) : undefined;
  if (!found || (hour !== undefined && hour < FIRST_PLAIN_HOUR && !/0\d:/.test(words))) return undefined;
  const minutes = hour === undefined ? undefined : hour * 60 + (found.get("minute") ?? 0);
  return momentOf(startOfDay(found.date().getTime()), minutes, zone, now);
}

/** Whether some words in any language that chrono knows look like a date. */
export async function mentionsDate(text: string): Promise<boolean> {
  const { de, en, es, fr, it, ja, nl, pt, ru, uk, zh } = await import("chrono-node");
  // "So" and "do" are short for days in German.
  return [en, es, zh, de, fr, it, ja, nl, pt, ru, uk].some(({ casual }) =>
    casual.parse(text).some((found) => Buffer.byteLength(found.text) > 4),
  );
}

function momentOf(day: number, minutes: number | undefined, zone: string, now: number): Moment {
  if (minutes === undefined) {
    checked({ at: instantOf(day + DAY_MS, zone) - 1, zone }, now);
    return { day: dayOf(day), zone };
  }
  return checked({ at: instantOf(day + minutes * MINUTE_MS, zone), zone }, now);
}

const startOfDay = (wall: number): number => wall - (wall % DAY_MS);

async function dateIn(words: string, from: number): Promise<number | undefined> {
  // Loading every language takes four times as long.
  const { casual } = await import("chrono-node/en");
  return wholeDate(casual, words, from)?.date().getTime();
}

/** chrono knows no IANA zones, so it works on wall clocks. It must have understood every word. */
function wholeDate(parser: Chrono, words: string, from: number): ParsedComponents | undefined {
  const [found] = parser.parse(words, { instant: new Date(from), timezone: 0 }, { forwardDate: true });
  if (found?.text.length !== words.length || found.end) return undefined;
  return found.start.isCertain("day") || found.start.isCertain("weekday") ? found.start : undefined;
}

function refuseUnclear(words: string, day: number, today: number, hasTime: boolean): void {
  const either = (one: number, other: number): Problem =>
    new Problem(t("date.either", { words, one: showDay(one), other: showDay(other) }));
  const week = 7 * DAY_MS;
  const [, first = 0, second = 0] = (/^(\d\d?)[/.-](\d\d?)\b/.exec(words) ?? []).map(Number);
  if (first !== second && first <= 12 && second <= 12) throw new Problem(t("date.whichMonth", { words }));
  if (/^(?:next|this) (?:week|month|year)$|weekend|morning|afternoon|evening|night/i.test(words))
    throw new Problem(t("date.vague", { words }));
  if (/^next \w+$/i.test(words) && day - today > week) throw either(day - week, day);
  if (!hasTime && day === today && /^(?:mon|tue|wed|thu|fri|sat|sun)\w*$/i.test(words))
    throw either(today, today + week);
}

function checked(moment: Omit<Moment, "day"> & { at: number }, now: number): Moment {
  const day = wallClock(moment.at, moment.zone);
  if (moment.at <= now) throw new Problem(t("date.passed", { day: showDay(day) }));
  if (!(moment.at - now <= FURTHEST_MS)) throw new Problem(t("date.tooFar"));
  return { ...moment, day: dayOf(day) };
}
