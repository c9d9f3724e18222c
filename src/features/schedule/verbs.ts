import { channelPath } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { shorten } from "../../base/wording.ts";
import type { Catalog, Party } from "../../cast/cast.ts";
import { argumentOf, numberIn, plainPunctuation } from "../../core/commands/grammar.ts";
import { partyCalled, unknownParty } from "../../core/commands/names.ts";
import { defaultParty } from "../../core/commands/room-setup.ts";
import { knownZone, learnZone, withZone } from "../../core/commands/time-zone.ts";
import {
  reply,
  type VerbRequest,
  requireModerator,
  type Services,
  type Verb,
} from "../../core/commands/verb.ts";
import { findZone, showTime, unknownZone } from "../../dates/zones.ts";
import { askedIn } from "../../memory/remembered.ts";
import { markdownText } from "../../record/escape.ts";
import { RETRO } from "../retro/party.ts";
import { readRecurrence, timesAfter } from "./recurrence.ts";
import {
  addSchedule,
  changeSchedule,
  nextTime,
  readsChannel,
  removeSchedule,
  type Schedule,
  scheduledParty,
  scheduleKey,
  schedulesUnder,
} from "./schedules.ts";

const TOPIC_LENGTH = 2_000;
const WHEN_STARTS =
  /(?<=^| )(?:(?:every|each|daily|(?:bi-?)?(?:weekly|monthly)|fortnightly|weekdays|cron|on|at|once|\w+days|the (?:first|second|third|fourth|last)|first|last)\b|["`]?[\d*])/i;
const REPEATS = /\b(?:every|each|daily|(?:bi-?)?(?:weekly|monthly)|fortnightly|\w+days|cron)\b|\* /i;

/** `PARTY WHEN : topic`. The colon in a time is not the one before the topic. */
function partsOf(
  rest: string,
  catalog: Catalog,
): { name: string; party?: Party; when: string; topic: string } {
  const plain = plainPunctuation(rest.slice(0, 300));
  const colon = plain.search(/(?<!\d):|:(?!\d)|\n|$/);
  const words = plain.slice(0, colon).trim().split(/\s+/);
  const topic = rest.slice(colon + 1).trim();
  for (let length = Math.min(words.length, 8); length > 0; length--) {
    const name = words.slice(0, length).join(" ").replaceAll('"', "");
    const party = partyCalled(catalog, name) ?? scheduledParty(catalog, name.toLowerCase());
    if (party) return { name, party, when: words.slice(length).join(" "), topic };
  }
  const head = words.join(" ");
  const start = WHEN_STARTS.exec(head)?.index ?? head.length;
  return { name: head.slice(0, start).trim(), when: head.slice(start), topic };
}

const schedule: Verb = {
  names: ["schedule"],
  takes: "PARTY WHEN [: topic]",
  about: "a party or a retro that meets here regularly",
  fits(rest, { catalog }) {
    const { name, party, when } = partsOf(rest, catalog);
    const namesParty = party !== undefined && (when === "" || /[-_]/.test(name) || WHEN_STARTS.test(when));
    return (
      rest === "" || namesParty || (REPEATS.test(when) && (/\d|noon/.test(when) || /^$|[-_]/.test(name)))
    );
  },
  reword: (rest, { catalog }) => ({ kept: { text: partsOf(rest, catalog).topic.slice(0, TOPIC_LENGTH) } }),
  run: (rest, request, services) =>
    withZone(`schedule ${rest}`, request, services, async (zoneOf) => {
      const { catalog, author, platform } = request;
      if (platform.unattended || request.place.privacy)
        throw new Problem("A standing party meets in a channel of the running bot. Schedule it there.");
      const {
        name,
        party = name ? undefined : defaultParty(request),
        topic,
        ...words
      } = partsOf(rest, catalog);
      if (!party) throw unknownParty(catalog, shorten(name, 60));
      if (topic.length > TOPIC_LENGTH)
        throw new Problem("A schedule's topic holds 2,000 characters. Shorten it.");
      const when = await readRecurrence(words.when, zoneOf);
      const place = { ...request.place, thread: undefined };
      const made = await addSchedule(services.store, {
        place,
        by: author,
        party: party.id,
        topic,
        when,
        ...askedIn(request.message),
        at: request.message?.at,
      });

      const text = await confirmationOf(made, party, await services.memory.isOn(place));
      if (request.message) return reply(text);
      // The answer to a slash command is private, and the whole channel should know what will read it.
      await services.postSender.say(platform, place, `scheduled/${request.id}`, { text });
      return {};
    }),
};

async function confirmationOf(made: Schedule, party: Party, remembers: boolean): Promise<string> {
  const { id, when, by, paused } = made;
  const times = await timesAfter(when, Date.now(), 3);

  return [
    `**Schedule ${id}**, set by ${markdownText(by?.name ?? "")}: **${party.name}** meets here ${when.words} (${when.zone}).`,
    paused
      ? `It is paused: \`unpause ${id}\` starts it again.`
      : `Next: ${times.map((at) => showTime(at, when.zone)).join(" · ")}.`,
    agendaOf(made, party),
    remembers ? "It remembers its meetings here." : "Memory is off in this channel, so it may repeat itself.",
    `\`run ${id}\` meets now, \`pause ${id}\` takes a break and \`unschedule ${id}\` ends it.`,
  ]
    .filter(Boolean)
    .join("\n");
}

function agendaOf(made: Schedule, party: Party): string {
  if (readsChannel(made, party))
    return "Each time it will read this channel's messages, public threads and recorded decisions since it last met, and take up what was agreed with the least challenge. It keeps only that excerpt.";
  const topic = made.topic && `Topic: ${markdownText(made.topic)}`;
  if (!topic || party.format === RETRO) return topic;
  return `${topic}\nIt knows this channel's recorded decisions, but will not read its messages: it does that when it has no topic.`;
}

function describe(found: Schedule, catalog: Catalog): string {
  const { id, when, topic, by, paused, next } = found;
  const party = scheduledParty(catalog, found.party);
  const facts = [
    `${when.words} (${when.zone})`,
    paused ? "paused" : `next on ${showTime(next, when.zone)}`,
    readsChannel(found, party) ? "reads the channel" : topic && `"${markdownText(shorten(topic, 80))}"`,
    `set by ${by ? markdownText(by.name) : "the operator"}`,
  ];
  return `- \`${id}\` **${party?.name ?? found.party}**: ${facts.filter(Boolean).join(" · ")}`;
}

const schedules: Verb = {
  names: ["schedules"],
  about: "the standing parties of this channel",
  async run(_, { place, catalog }, { store }) {
    const here = await schedulesUnder(store, channelPath(place));
    return reply(
      here.map((found) => describe(found, catalog)).join("\n") ||
        "Nothing is scheduled here. Try `schedule anti-consensus-club every Friday at 10:00`.",
    );
  },
};

type Act = (found: Schedule, request: VerbRequest, services: Services) => Promise<string>;

const withId = (name: string, about: string, act: Act): Verb => ({
  names: [name],
  takes: "ID",
  about,
  fits: (rest) => numberIn(rest) !== undefined || (rest === "" && name.startsWith("un")),
  async run(rest, request, services) {
    const id = numberIn(rest);
    const found = id ? await services.store.values.get<Schedule>(scheduleKey({ ...request, id })) : undefined;
    if (!found)
      throw new Problem(`Which schedule? \`schedules\` lists this channel's, each with its number.`);
    if (name !== "run" && found.by?.id !== request.author.id)
      await requireModerator(request, services, "change someone else's schedule");
    return reply(await act(found, request, services));
  },
});

const controls = [
  withId("unschedule", "end a schedule", async (found, _, { store }) => {
    if (!found.by)
      throw new Problem(`The operator's file declares this one. Remove it there, or \`pause ${found.id}\`.`);
    await removeSchedule(store, found);
    return `Schedule ${found.id} has ended.`;
  }),
  withId("pause", "stop a schedule for now", async (found, _, { store }) => {
    await changeSchedule(store, found, { paused: true });
    return `Schedule ${found.id} is paused. \`unpause ${found.id}\` starts it again.`;
  }),
  withId("unpause", "start it again", async (found, _, { store }) => {
    const next = found.paused ? Math.max(found.next, await nextTime(found.when, Date.now())) : found.next;
    await changeSchedule(store, found, { paused: false, next, recent: found.recent.slice(-1), quiet: 0 });
    await store.queue.wake(scheduleKey(found), next);
    return `Schedule ${found.id} meets next on ${showTime(next, found.when.zone)} (${found.when.zone}).`;
  }),
  withId("run", "have a scheduled party meet now", async (found, request, services) => {
    const { store } = services;
    await changeSchedule(store, found, { called: found.called ?? request.id });
    await store.queue.wake(scheduleKey(found));
    return `Schedule ${found.id} meets now. Its regular times stay as they are.`;
  }),
];

const timezone: Verb = {
  names: ["timezone", "time zone"],
  takes: "[ZONE]",
  about: "the zone in which your times are read",
  // A mistyped zone is asked about, but "time zone handling?" is a topic.
  fits: (rest) =>
    rest.split(" ").length <= 2 && (!/[?？]$/.test(rest) || findZone(argumentOf(rest)) !== undefined),
  async run(rest, request, services) {
    const typed = argumentOf(rest);
    const zone = typed ? findZone(typed) : await knownZone(services, request.place, request.author);
    if (!typed) return reply(`Your time zone is ${zone ?? "not known"}. \`timezone Europe/Berlin\` sets it.`);
    if (!zone) throw unknownZone(typed);
    return learnZone(zone, request, services);
  },
};

/** For the form, whose text must not be taken for a topic, whatever it is. */
const timezoneForm: Verb = { ...timezone, names: ["set timezone"], about: undefined, fits: () => true };

export const scheduleVerbs: Verb[] = [schedule, schedules, ...controls, timezone, timezoneForm];
