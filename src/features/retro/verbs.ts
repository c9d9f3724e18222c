import { Problem } from "../../base/problem.ts";
import { type DateNeeds, readOrRestate } from "../../core/commands/date-in-words.ts";
import { plainPunctuation } from "../../core/commands/grammar.ts";
import { withZone } from "../../core/commands/time-zone.ts";
import { inFormat, type VerbRequest, roomOf, type AnyVerb, type Verb } from "../../core/commands/verb.ts";
import { notice } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { NEXT } from "../../core/log/signals.ts";
import { knownZone } from "../../core/room/known-zone.ts";
import { type Moment, NotADate, readMoment } from "../../dates/dates.ts";
import { showTime } from "../../dates/zones.ts";
import { t } from "./lines.ts";
import { RETRO, retroParty } from "./party.ts";
import { DEADLINE, type Deadline, isOpenFor, phaseOf } from "./state.ts";
import { retroTemplates, templateCalled } from "./templates.ts";

/** The phases that people close. */
const CLOSABLE = ["writing", "voting", "probing"] as const;
type Closable = (typeof CLOSABLE)[number];

const UNTIL = /(?:^|[\s,])(--|[–—]-?)?(?:until|till|deadline)[ =]+(.{1,80})$/i;

const retro: Verb<keyof DateNeeds> = {
  names: ["retro", "retrospective"],
  opens: true,
  whenRead: "runs",
  choices: () => retroTemplates().map(({ id }) => id),
  takes: () => t("retro.takes"),
  about: () => t("retro.about"),
  fits: () => true,
  run: (rest, request, services) =>
    withZone(`retro ${rest}`, request, services, async (zoneOf) => {
      const { catalog, platform, uploads } = request;
      if (platform.unattended && rest === "" && uploads.length === 0) throw new Problem(t("needsNotes"));

      const party = retroParty(catalog);
      const [first = ""] = /^[\p{L}-]+/u.exec(rest) ?? [];
      const template = templateCalled(first)?.id;
      // `incident: payments` only names the template, while in `incident 42` the word is the topic too.
      const words = template ? rest.replace(/^[\p{L}-]+(?: ?[:：]|$)/u, "") : rest;
      const options: Record<string, string> = template ? { template } : {};

      const stated = platform.unattended ? null : UNTIL.exec(plainPunctuation(words));
      const [, flag, when = ""] = stated ?? [];
      const deadline =
        stated &&
        (await deadlineFrom(when, request, services, zoneOf, !flag).catch((error: unknown) => {
          // "Why we waited until launch" is a topic.
          if (flag || !(error instanceof NotADate)) throw error;
        }));
      if (!deadline) return { open: { format: RETRO, party, words, options } };
      return {
        open: { format: RETRO, party, words: words.slice(0, stated.index), options, given: { deadline } },
      };
    }),
};

async function deadlineFrom(
  words: string,
  request: VerbRequest,
  services: DateNeeds,
  zoneOf: () => Promise<string>,
  mayBeTopic = false,
): Promise<Deadline> {
  const { place, author } = request;
  const parse = (when: string): Promise<Moment> => readMoment(when.replaceAll('"', ""), zoneOf);
  const { at, zone, relative } = await (mayBeTopic
    ? parse(words)
    : readOrRestate("moment", words, parse, request, services));
  if (at === undefined) throw new Problem(t("deadline.needsTime", { words }));
  const shownIn = (relative && (await knownZone(services, place, author))) || zone;
  return { at, shown: `${showTime(at, shownIn)} (${shownIn})` };
}

export function roomOpenFor(request: VerbRequest, phase: Closable): Room {
  const room = roomOf(request);
  if (isOpenFor(room, phase, Date.now())) return room;
  if (room.setup.format !== RETRO) throw new Problem(t("noRetro"));
  if (room.status !== "open") throw new Problem(t("ended"));
  const isEarly = phase === "voting" && isOpenFor(room, "writing", Date.now());
  throw new Problem(isEarly ? t("voting.notYet") : t(`${phase}.closed`));
}

const phaseNamed = (word: string): Closable | undefined =>
  CLOSABLE.find((phase) => phase === word.toLowerCase());

/** A button names its phase, so that two people who press it together do not skip the next one. */
const close: Verb = {
  names: ["close"],
  whenRead: "runs",
  fits: (rest) => phaseNamed(rest) !== undefined,
  speaks: true,
  run(rest, request) {
    roomOpenFor(request, phaseNamed(rest) ?? "writing");
    return { entries: [NEXT.entry(request.author)] };
  },
};

const deadline: Verb<keyof DateNeeds> = {
  names: ["deadline"],
  whenRead: "runs",
  isOffered: inFormat(RETRO),
  takes: () => t("deadline.takes"),
  about: () => t("deadline.about"),
  fits: (rest, { room }) => room?.setup.format === RETRO && /^.{1,80}$/.test(rest),
  run: (rest, request, services) =>
    withZone(`deadline ${rest}`, request, services, async (zoneOf) => {
      const phase = phaseOf(roomOf(request)) === "writing" ? "writing" : "voting";
      roomOpenFor(request, phase);
      const { at, shown } = await deadlineFrom(plainPunctuation(rest), request, services, zoneOf);
      const text = t(`${phase}.closesOn`, { time: shown });
      return { entries: [DEADLINE.entry(request.author, at), notice(text)] };
    }),
};

export const retroVerbs: AnyVerb[] = [retro, close, deadline];
