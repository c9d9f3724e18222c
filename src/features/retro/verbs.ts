import { Problem } from "../../base/problem.ts";
import { type DateNeeds, readOrRestate } from "../../core/commands/date-in-words.ts";
import { plainPunctuation } from "../../core/commands/grammar.ts";
import { withZone } from "../../core/commands/time-zone.ts";
import {
  inFormat,
  reply,
  type VerbRequest,
  roomOf,
  type AnyVerb,
  type Verb,
} from "../../core/commands/verb.ts";
import { notice } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { NEXT } from "../../core/log/signals.ts";
import { fileReader, type ReaderParts } from "../../core/room/file-reader.ts";
import { hear } from "../../core/room/intake.ts";
import { knownZone } from "../../core/room/known-zone.ts";
import { type Moment, NotADate, readMoment } from "../../dates/dates.ts";
import { showTime } from "../../dates/zones.ts";
import { markdownText } from "../../record/escape.ts";
import { t } from "./lines.ts";
import { withAnonymousNote } from "./notes.ts";
import { RETRO, retroParty } from "./party.ts";
import { DEADLINE, type Deadline, isOpenFor, phaseOf, UNVOTE, VOTE } from "./state.ts";
import { retroTemplates, templateCalled } from "./templates.ts";
import { themesOf } from "./themes.ts";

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

function roomOpenFor(request: VerbRequest, phase: Closable): Room {
  const room = roomOf(request);
  if (isOpenFor(room, phase, Date.now())) return room;
  if (room.setup.format !== RETRO) throw new Problem(t("noRetro"));
  const isEarly = phase === "voting" && isOpenFor(room, "writing", Date.now());
  throw new Problem(isEarly ? t("voting.notYet") : t(`${phase}.closed`));
}

const anonymousNote: Verb<"rooms" | keyof ReaderParts> = {
  names: ["anonymous note"],
  unlimited: true,
  // Whatever has become of the room, a form's text must never be taken for a topic and posted under a name.
  fits: () => true,
  async run(text, request, services) {
    const { rooms } = services;
    const room = roomOpenFor(request, "writing");
    if (text === "") throw new Problem(t("anonymous.empty"));
    if (request.message) {
      const entries = await hear({ ...request, text }, "room", fileReader(services, room, room));
      return { entries, reply: { text: t("anonymous.typed") } };
    }
    // No entries are returned, since those would be logged with this event's id and time.
    await rooms.revise(room.key, [withAnonymousNote(room, text)]);
    return reply(t("anonymous.taken"));
  },
};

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

const vote: Verb = {
  names: ["vote"],
  whenRead: "runs",
  isOffered: inFormat(RETRO),
  unlimited: true,
  takes: () => t("vote.takes"),
  about: () => t("vote.about"),
  fits: (rest) => /^(?:for )?\d(?:[\d\s,]|and){0,60}$/i.test(rest),
  run(rest, request) {
    const { author } = request;
    const themes = themesOf(roomOpenFor(request, "voting"));
    const entries = [...new Set(rest.match(/\d+/g)?.map(Number))].map((number) => {
      const theme = themes[number - 1];
      if (!theme) throw new Problem(t("voting.noTheme", { number, last: themes.length }));
      if (theme.voters.delete(author.id)) return UNVOTE.entry(author, number);
      theme.voters.add(author.id);
      return VOTE.entry(author, number);
    });
    // The answer to a message is public, and a typed vote already says what it is. Taking one back does not.
    if (request.message && entries.every(({ name }) => name === VOTE.name)) {
      void request.platform.acknowledge(request.place, request.message.id);
      return { entries };
    }
    const own = themes
      .filter(({ voters }) => voters.has(author.id))
      .map(({ title }) => `**${markdownText(title)}**`);
    return {
      entries,
      ...reply(own.length > 0 ? t("voting.yours", { themes: own }) : t("voting.noneOfYours")),
    };
  },
};

export const retroVerbs: AnyVerb[] = [retro, anonymousNote, close, deadline, vote];
