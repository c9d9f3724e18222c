import { ENGLISH, language } from "./catalogue.ts";

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

const SHORT_DAY = {
  weekday: "short",
  day: "numeric",
  month: "short",
  year: "numeric",
  timeZone: "UTC",
} as const;

/** `Fri 8 Jan 2027`, for a day such as `2027-01-08` or a time that is read in UTC. */
export const showDay = (day: string | number): string =>
  language() === ENGLISH
    ? new Date(day).toUTCString().slice(0, 16).replace(/, 0?/, " ")
    : new Date(day).toLocaleDateString(language(), SHORT_DAY);
