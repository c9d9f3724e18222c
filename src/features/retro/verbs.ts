import { Problem } from "../../base/problem.ts";
import { listOf } from "../../base/wording.ts";
import { plainPunctuation } from "../../core/commands/grammar.ts";
import { knownZone, withZone } from "../../core/commands/time-zone.ts";
import { mayGoOnFromVerb, topicHint } from "../../core/commands/topic-hint.ts";
import {
  reply,
  type VerbRequest,
  roomOf,
  type Services,
  signal,
  type Verb,
} from "../../core/commands/verb.ts";
import { notice } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { fileReader } from "../../core/room/file-reader.ts";
import { hear } from "../../core/room/intake.ts";
import { NotADate, readMoment } from "../../dates/dates.ts";
import { showTime } from "../../dates/zones.ts";
import { markdownText } from "../../record/escape.ts";
import { boxWith } from "./notes.ts";
import { RETRO, retroParty } from "./party.ts";
import { isOpenFor, type Phase, phaseOf, themesOf } from "./state.ts";
import { templateCalled } from "./templates.ts";

const UNTIL = /(?:^|[\s,])(--|[–—]-?)?(?:until|till|deadline)[ =]+(.{1,80})$/i;

/** "retro was a waste of time" and "retro gaming as a market for us?" open no retro. */
const isTopic = (rest: string): boolean =>
  /^(?:is|was|went|ran|feels?|felt)\b/i.test(rest) ||
  (mayGoOnFromVerb(rest) && /[?？]$/.test(rest) && !templateCalled(rest.split(" ", 1).join()));

const retro: Verb = {
  names: ["retro", "retrospective"],
  takes: "[TEMPLATE] [topic] [until WHEN]",
  about: "a retrospective; in a thread, on what was said there",
  fits: (rest) => !isTopic(rest),
  run: (rest, request, services) =>
    withZone(`retro ${rest}`, request, services, async (zoneOf) => {
      const { catalog, platform, uploads } = request;
      if (platform.unattended && rest === "" && uploads.length === 0)
        throw new Problem("Give the retro its notes: as the topic or with --file, one to a line.");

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
        (await deadlineFrom(when, request, services, zoneOf).catch((error: unknown) => {
          // "Why we waited until launch" is a topic.
          if (flag || !(error instanceof NotADate)) throw error;
        }));
      const note = template || platform.unattended ? undefined : topicHint("retro", rest);
      if (!deadline) return { open: { format: RETRO, party, words, options, note } };
      Object.assign(options, { deadline: String(deadline.at), until: deadline.shown });
      return { open: { format: RETRO, party, words: words.slice(0, stated.index), options } };
    }),
};

async function deadlineFrom(
  words: string,
  { place, author }: VerbRequest,
  services: Services,
  zoneOf: () => Promise<string>,
): Promise<{ at: number; shown: string }> {
  const { at, zone, relative } = await readMoment(words.replaceAll('"', ""), zoneOf);
  if (at === undefined) throw new Problem(`At what time of day? Say it again like \`${words} 17:00\`.`);
  const shownIn = (relative && (await knownZone(services, place, author))) || zone;
  return { at, shown: `${showTime(at, shownIn)} (${shownIn})` };
}

function roomOpenFor(request: VerbRequest, phase: Phase): Room {
  const room = roomOf(request);
  if (isOpenFor(room, phase, Date.now())) return room;
  if (room.setup.format !== RETRO) throw new Problem("There is no retro here. `@Party retro` starts one.");
  const isEarly = phase === "voting" && isOpenFor(room, "writing", Date.now());
  throw new Problem(
    isEarly
      ? "Voting starts once writing has closed. `@Party next` closes it."
      : `This retro's ${phase} is closed. You can still say it in the thread.`,
  );
}

const note: Verb = {
  names: ["anonymous note"],
  unlimited: true,
  // Whatever has become of the room, a form's text must never be taken for a topic and posted under a name.
  fits: () => true,
  async run(text, request, services) {
    const { rooms } = services;
    const room = roomOpenFor(request, "writing");
    if (text === "") throw new Problem("The note was empty. Press **Anonymous note** and write in the form.");
    if (request.message) {
      const told =
        "That message shows your name, so it is an ordinary note. The button takes anonymous ones.";
      const entries = await hear({ ...request, text }, "room", fileReader(services, room, room));
      return { entries, reply: { text: told } };
    }
    // No entries are returned, since those would be logged with this event's id and time.
    await rooms.revise(room.key, [boxWith(room, text)]);
    return reply("Your note is in, with nothing to say that it is yours. It appears when writing closes.");
  },
};

/** A button names its phase, so that two people who press it together do not skip the next one. */
const close: Verb = {
  names: ["close"],
  fits: (rest) => /^(?:writing|voting|probing)$/i.test(rest),
  speaks: true,
  run(rest, request) {
    roomOpenFor(request, rest.toLowerCase() as Phase);
    return { entries: [signal("next", request.author)] };
  },
};

const deadline: Verb = {
  names: ["deadline"],
  takes: "WHEN",
  about: "in a retro, when writing or voting closes",
  fits: (rest, { room }) => room?.setup.format === RETRO && /^.{1,80}$/.test(rest),
  run: (rest, request, services) =>
    withZone(`deadline ${rest}`, request, services, async (zoneOf) => {
      const phase = phaseOf(roomOf(request)) === "writing" ? "writing" : "voting";
      roomOpenFor(request, phase);
      const { at, shown } = await deadlineFrom(plainPunctuation(rest), request, services, zoneOf);
      const text = `${phase === "writing" ? "Writing" : "Voting"} closes on ${shown}.`;
      return { entries: [signal("deadline", request.author, String(at)), notice(text)] };
    }),
};

const vote: Verb = {
  names: ["vote"],
  unlimited: true,
  takes: "THEME",
  about: "in a retro, give or take back your vote for a theme",
  fits: (rest) => /^(?:for )?\d(?:[\d\s,]|and){0,60}$/i.test(rest),
  run(rest, request) {
    const { author } = request;
    const themes = themesOf(roomOpenFor(request, "voting"));
    const entries = [...new Set(rest.match(/\d+/g)?.map(Number))].map((number) => {
      const theme = themes[number - 1];
      if (!theme) throw new Problem(`There is no theme ${number}. They run from 1 to ${themes.length}.`);
      if (theme.voters.delete(author.id)) return signal("unvote", author, String(number));
      theme.voters.add(author.id);
      return signal("vote", author, String(number));
    });
    // The answer to a message is public, and a typed vote already says what it is. Taking one back does not.
    if (request.message && entries.every((entry) => entry.type === "signal" && entry.name === "vote")) {
      void request.platform.acknowledge(request.place, request.message.id);
      return { entries };
    }
    const own = themes
      .filter(({ voters }) => voters.has(author.id))
      .map(({ title }) => `**${markdownText(title)}**`);
    return {
      entries,
      ...reply(own.length > 0 ? `You are voting for ${listOf(own)}.` : "You have no votes in."),
    };
  },
};

export const retroVerbs: Verb[] = [retro, note, close, deadline, vote];
