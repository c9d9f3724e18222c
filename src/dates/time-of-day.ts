import { Problem } from "../base/problem.ts";
import { oneLine } from "../base/wording.ts";
import { t } from "./lines.ts";

const TIME =
  /(?:\bat |@ ?|(?<![\w:./-]))(?:(noon|midday|midnight)|(\d{1,2})(?:[:.h](\d\d))? ?(?:([ap])\.?m\b\.?)?(?: ?o'clock)?)(?![\w:/-]|\.\d)/gi;

/** Before eight, a time with no am, pm or leading zero is as likely to be in the afternoon. */
export const FIRST_PLAIN_HOUR = 8;

/** Takes the time of day out of some words, as minutes since midnight. Throws if it could be one of two. */
export function splitTimeOfDay(text: string): { words: string; minutes?: number } {
  const times = [...text.matchAll(TIME)].filter(
    ([found, word, , minute, half]) => word || minute || half || /^at |^@|clock$/i.test(found),
  );
  const [time, second] = times;
  if (!time) return { words: text };
  if (second) throw new Problem(t("time.two", { one: time[0].trim(), other: second[0].trim() }));
  const words = `${text.slice(0, time.index)} ${text.slice(time.index + time[0].length)}`;
  return { words: oneLine(words), minutes: minutesOf(time) };
}

function minutesOf([found, word, typedHour = "", typedMinute, half]: RegExpExecArray): number {
  if (word?.toLowerCase() === "midnight") throw new Problem(t("time.midnight"));
  if (word) return 12 * 60;
  const [hour, minute] = [Number(typedHour), Number(typedMinute ?? 0)];
  if (minute > 59 || hour > 23 || (half && (hour === 0 || hour > 12)))
    throw new Problem(t("time.unreadable", { words: found.trim() }));
  if (half) return ((hour % 12) + (half.toLowerCase() === "p" ? 12 : 0)) * 60 + minute;
  if (!typedHour.startsWith("0") && hour <= (typedMinute ? FIRST_PLAIN_HOUR - 1 : 12)) {
    const time = typedMinute ? `${hour}:${typedMinute}` : hour;
    throw new Problem(t("time.amOrPm", { time }));
  }
  return hour * 60 + minute;
}
