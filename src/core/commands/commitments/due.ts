import { Problem } from "../../../base/problem.ts";
import { DAY_MS, dayOf, MINUTE_MS } from "../../../base/time.ts";
import { oneLine } from "../../../base/wording.ts";
import { mentionsDate, NotADate, readMoment } from "../../../dates/dates.ts";
import { wallClock } from "../../../dates/zones.ts";
import type { NewMemory } from "../../../memory/remembered.ts";
import { knownZone } from "../../room/known-zone.ts";
import { type DateNeeds, readOrRestate, restate } from "../date-in-words.ts";
import { plainPunctuation } from "../grammar.ts";
import type { VerbRequest } from "../verb.ts";

export interface Due extends Pick<NewMemory, "due" | "remindAt"> {
  /** The words that it was read from. */
  when?: string;
  zone?: string;
  /** The person's zone is not known, and in another these words would be another day or time. */
  needsZone?: boolean;
}

/** A date that is there, but has passed or could be one of two. */
export class UnclearDue extends Problem {
  /** The work, with the date's words. */
  readonly text: string;

  constructor(message: string, text: string) {
    super(message);
    this.text = text;
  }
}

const FARTHEST_ZONES = ["Pacific/Pago_Pago", "Pacific/Kiritimati"];

async function dueInZone(words: string, zone: string, now: number): Promise<Due> {
  const { day, at, relative, ...moment } = await readMoment(words, async () => zone, now);
  const isTimed = at !== undefined && (!relative || at - now < DAY_MS - MINUTE_MS);
  return {
    due: relative && at ? dayOf(wallClock(at, zone)) : day,
    remindAt: isTimed ? at : undefined,
    zone: relative ? zone : moment.zone,
  };
}

async function parseDue(typed: string, request: VerbRequest, services: DateNeeds): Promise<Due> {
  const { place, author, message } = request;
  const [words, now] = [plainPunctuation(typed), message?.at ?? Date.now()];
  const zone = await knownZone(services, place, author);
  const read = await dueInZone(words, zone ?? "UTC", now);
  if (zone) return read;
  const elsewhere = await Promise.all(
    FARTHEST_ZONES.map((other) => dueInZone(words, other, now).catch((): Due => ({}))),
  );
  return {
    ...read,
    needsZone: elsewhere.some(({ due, remindAt }) => due !== read.due || remindAt !== read.remindAt),
  };
}

/** Words that are all date. */
export async function readDue(when: string, request: VerbRequest, services: DateNeeds): Promise<Due> {
  const parse = (words: string): Promise<Due> => parseDue(words, request, services);
  return { ...(await readOrRestate("moment", when, parse, request, services)), when };
}

const MARK = "(?:by|due|before)";
const DUE = new RegExp(
  String.raw`\s${MARK}(?:\s|[:：]\s*)|\s(?=(?:in|within) \S+ (?:minute|hour|day|week|month))`,
  "gi",
);
const LABEL = new RegExp(String.raw`(?<=^|[\s,:：])${MARK}(?: \p{L}+)?[:：]`, "iu");

/** `due:` or `due date:` stands before a date as `Lee:` may, and names nobody. */
export const withoutDueLabel = (words: string): string => words.replace(LABEL, "");

/** Takes the date off the end of some work. The model is asked only where there seems to be one that the parser missed. */
export async function splitDue(
  words: string,
  request: VerbRequest,
  services: DateNeeds,
): Promise<Due & { text: string }> {
  const attempt = (when: string): Promise<Due | undefined> =>
    parseDue(when, request, services).catch((error: unknown) => {
      if (error instanceof NotADate) return undefined;
      throw error instanceof Problem ? new UnclearDue(error.message, words) : error;
    });
  const tidy = (text: string): string => oneLine(text).replace(/^[,，] ?| ?[,，]$/g, "");

  const mark = [...words.matchAll(DUE)].at(-1);
  const when = mark ? words.slice(mark.index + mark[0].length) : "";
  const parsed = mark && (await attempt(when));
  if (parsed) return { ...parsed, when, text: tidy(words.slice(0, mark.index)) };

  const restated =
    (mark || (await mentionsDate(words))) && (await restate("moment", words, request, services));
  const read = restated && restated.words && words.includes(restated.words) && (await attempt(restated.when));
  if (!read) return { text: words };
  return { ...read, when: restated.words, text: tidy(words.replace(restated.words, " ")) || words };
}
