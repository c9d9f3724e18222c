import { Problem } from "../base/problem.ts";
import { DAY_MS, showDay } from "../base/time.ts";
import { shorten } from "../base/wording.ts";
import { t } from "./lines.ts";

const REGIONS = ["Europe", "America", "Asia", "Australia", "Africa", "Pacific", "Atlantic", "Indian"];

/** The IANA zone for `Europe/Berlin`, `Berlin` or `UTC`. Abbreviations are refused: IST is three zones. */
export function findZone(typed: string): string | undefined {
  const name = typed
    .trim()
    .replace(/ time$/i, "")
    .replaceAll(" ", "_");
  if (/^(?:utc|gmt)$/i.test(name)) return "UTC";
  if (!/^[a-z][\w/+-]{2,40}$/i.test(name)) return undefined;
  for (const timeZone of name.includes("/") ? [name] : REGIONS.map((region) => `${region}/${name}`)) {
    try {
      return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
    } catch {
      // Not in this region.
    }
  }
  return undefined;
}

export const unknownZone = (typed: string): Problem =>
  new Problem(t("zone.unreadable", { words: shorten(typed, 40) }));

const ZONE_LIKE = /^(?!last$)(?:[a-z]+\/[a-z_/-]+|(?:utc|gmt)[+-][\d:]+|(?:[a-z]{1,2}[sd]|[cew]e|[cemp])t)$/i;
/** Words that end a time, and that would otherwise be tried as a city or pass for an abbreviation. */
const NOT_A_ZONE = /\d$|^(?:[ap]m|noon|\w*days?|\w*weeks?|\w*months?|\*)$/i;

/** Takes a zone off the end of a time in words. */
export function splitZone(text: string): { words: string; zone?: string } {
  // Only a time of day has a zone, and "Easter" is not the island.
  if (!/[\d*]|noon|midday/i.test(text)) return { words: text.trim() };
  const words = text
    .replace(/[()]/g, " ")
    .trim()
    .replace(/ time$/i, "")
    .split(/\s+/);
  const last = words.at(-1) ?? "";
  for (const length of NOT_A_ZONE.test(last) || /^\d/.test(last) ? [] : [1, 2]) {
    const zone = findZone(words.slice(-length).join(" "));
    const rest = words.slice(0, -length).join(" ");
    if (zone) return { words: rest.replace(/(?:,| in)$/i, ""), zone };
  }
  if (ZONE_LIKE.test(last)) throw unknownZone(last);
  return { words: text.trim() };
}

const clocks = new Map<string, Intl.DateTimeFormat>();

/** What a clock in the zone shows, as the time at which a clock in UTC shows the same. */
export function wallClock(at: number, timeZone: string): number {
  const clock =
    clocks.get(timeZone) ??
    new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "medium" });
  clocks.set(timeZone, clock);
  return Date.parse(`${clock.format(at).replace(" ", "T")}Z`);
}

/** When the zone's clocks show this. A time that they show twice is the first; one that they skip moves on. */
export function instantOf(wall: number, zone: string): number {
  const byOffsetAt = (near: number): number => wall - (wallClock(near, zone) - near);
  const [before, after] = [byOffsetAt(wall - DAY_MS), byOffsetAt(wall + DAY_MS)];
  return wallClock(before, zone) !== wall && wallClock(after, zone) === wall ? after : before;
}

/** `Fri 8 Jan 2027, 10:00`. */
export function showTime(at: number, zone: string): string {
  const wall = wallClock(at, zone);
  return t("dayAndTime", { day: showDay(wall), time: new Date(wall).toISOString().slice(11, 16) });
}
