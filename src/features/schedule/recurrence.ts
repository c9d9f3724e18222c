import { z } from "zod";
import { messageOf, Problem } from "../../base/problem.ts";
import { DAY_MS } from "../../base/time.ts";
import { listOf, oneLine, shorten } from "../../base/wording.ts";
import { NotADate } from "../../dates/dates.ts";
import { splitTimeOfDay } from "../../dates/time-of-day.ts";
import { splitZone, wallClock } from "../../dates/zones.ts";
import { t } from "./lines.ts";

export const Recurrence = z.object({
  cron: z.string(),
  zone: z.string(),
  /** How it was understood, in the words that the command takes. */
  words: z.string(),
  /** For every other week: whether it meets in the even weeks (0) or the odd ones (1). */
  weeks: z.number().optional(),
});
export type Recurrence = z.infer<typeof Recurrence>;

type Pattern = Omit<Recurrence, "zone" | "weeks"> & { fortnightly?: boolean };

const DAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const ORDINALS = ["first", "second", "third", "fourth"];
const CRON = /^(?:cron )?([\d*][\d*,/-]* [\d*][\d*,/-]*(?: [\w*,/#?-]+){3})$/i;
const FILLER = /\b(?:every|each|on|the|of|a|and|at|once)\b|[,&]/g;
const DAY = /\b(sun|mon|tue|wed|thu|fri|sat)(?:s|r|rs|(?:s|nes|rs|ur)?days?)?\b/g;
const LONGEST_WORDS = 120;

/** Plain words or five-field cron. `zoneOf` is asked only if the words are clear and name no zone. */
export async function readRecurrence(text: string, zoneOf: () => Promise<string>): Promise<Recurrence> {
  if (text.length > LONGEST_WORDS) throw unreadable(text);
  const named = splitZone(text.replace(/["`]|\.$/g, "").replace(/\s+/g, " "));
  const [, typedCron] = CRON.exec(named.words) ?? [];
  const { fortnightly, ...pattern }: Pattern = typedCron
    ? { cron: typedCron, words: t("when.byCron", { cron: typedCron }) }
    : patternOf(named.words.toLowerCase());

  const [ever] = await timesAfter({ ...pattern, zone: "UTC" }, Date.now(), 1).catch((error: unknown) => {
    const cause = shorten(messageOf(error).replace("CronPattern: ", ""), 80);
    throw new Problem(t("when.badCron", { cause }));
  });
  if (ever === undefined) throw new Problem(t("when.never", { cron: pattern.cron }));

  const recurrence = { ...pattern, zone: named.zone ?? (await zoneOf()) };
  if (!fortnightly) return recurrence;
  const [first = 0] = await timesAfter(recurrence, Date.now(), 1);
  return { ...recurrence, weeks: weekOf(first, recurrence.zone) % 2 };
}

const unreadable = (text: string): Problem =>
  new NotADate(
    `${text.trim() ? t("when.unreadable", { words: shorten(text, 60) }) : t("when.missing")} ${t("when.examples")}`,
  );

function patternOf(text: string): Pattern {
  if (/\bbi-?(?:weekly|monthly)\b/.test(text)) throw new Problem(t("when.twiceOrHalf"));
  const { words, minutes } = splitTimeOfDay(text);
  const dates = datesOf(words);
  if (!dates) throw unreadable(text);
  if (minutes === undefined) throw new Problem(t("when.needsTime", { example: `${dates.words} at 10:00` }));
  const [hour, minute] = [Math.floor(minutes / 60), minutes % 60];
  const time = [hour, minute].map((part) => String(part).padStart(2, "0")).join(":");
  return { ...dates, cron: `${minute} ${hour} ${dates.cron}`, words: `${dates.words} at ${time}` };
}

/** Ways to say Monday to Friday. */
const WORKING_WEEK = /\b(?:week ?days?|work(?:ing )?days?|mon(?:day)? ?(?:-|–|to) ?fri(?:day)?)\b/;

/** The last three fields. Every word must be accounted for, so that "except Fridays" is not passed over. */
function datesOf(text: string): Pattern | undefined {
  const listed = text.replace(WORKING_WEEK, "mon tue wed thu fri").replace(FILLER, " ");
  const named = [...listed.matchAll(DAY)].map(([, short = ""]) => short);
  const days = DAYS.flatMap((day, index) => (named.includes(day.slice(0, 3).toLowerCase()) ? index : []));
  const rest = oneLine(listed.replace(DAY, " "));
  const names = days.join() === "1,2,3,4,5" ? "weekday" : listOf(days.flatMap((day) => DAYS[day] ?? []));

  if (/^(?:day|daily|everyday)$/.test(rest) && days.length === 0)
    return { cron: "* * *", words: "every day" };
  if (/\bmonth(?:ly)?\b/.test(rest)) return monthly(rest.replace(/ ?\bmonth(?:ly)?\b ?/, " ").trim(), days);
  const fortnightly = /^(?:other(?: week)?|(?:2|two) weeks|second week|fortnight(?:ly)?)$/.test(rest);
  if (!fortnightly && !/^(?:week(?:ly)?)?$/.test(rest)) return undefined;
  const every = fortnightly ? "every other" : "every";
  if (days.length === 0 && rest !== "")
    throw new Problem(t("when.needsDay", { example: `${every} Friday at 10:00` }));
  // "Friday at 10:00" may mean one Friday.
  if (days.length === 0 || (rest === "" && days.length === 1 && !/\b(?:every|each)\b|days\b/.test(text)))
    return undefined;
  if (fortnightly && days.length > 1 && rest === "other") return undefined;
  const words = fortnightly && days.length > 1 ? `every other week on ${names}` : `${every} ${names}`;
  return { cron: `* * ${days.join()}`, words, fortnightly };
}

function monthly(which: string, days: number[]): Pattern | undefined {
  const [day, another] = days;
  const [, word = "", digits] = /^(?:day )?(?:([a-z]+)|(\d\d?)(?:st|nd|rd|th)?)(?: day)?$/.exec(which) ?? [];
  const number = digits ? Number(digits) : ORDINALS.indexOf(word) + 1;
  if (which === "") throw new Problem(t("when.needsDayOfMonth"));
  if (another !== undefined || (number === 0 && word !== "last")) return undefined;
  if (number > (day === undefined ? 28 : ORDINALS.length)) throw new Problem(t("when.notEveryMonth"));
  if (day === undefined)
    return { cron: `${number || "L"} * *`, words: `monthly on ${number ? `day ${number}` : "the last day"}` };
  const words = `monthly on the ${ORDINALS[number - 1] ?? "last"} ${DAYS[day]}`;
  return { cron: `* * ${day}#${number || "L"}`, words };
}

/** Weeks start on Monday, and 1970 began on a Thursday. */
const weekOf = (at: number, zone: string): number => Math.floor((wallClock(at, zone) / DAY_MS + 3) / 7);

/** Up to `count` times later than `after`, and none later than `until`. */
export async function timesAfter(
  { cron, zone, weeks }: Omit<Recurrence, "words">,
  after: number,
  count: number,
  until = Infinity,
): Promise<number[]> {
  const { Cron } = await import("croner");
  const pattern = new Cron(cron, { timezone: zone });
  const times: number[] = [];
  for (let at = after; times.length < count;) {
    at = pattern.nextRun(new Date(at))?.getTime() ?? NaN;
    if (!(at <= until)) break;
    if (weeks === undefined || weekOf(at, zone) % 2 === weeks) times.push(at);
  }
  return times;
}
