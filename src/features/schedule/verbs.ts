import { language } from "../../base/catalogue.ts";
import { channelPath } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { shorten, stacked } from "../../base/wording.ts";
import type { Catalog, Party } from "../../cast/cast.ts";
import { readOrRestate } from "../../core/commands/date-in-words.ts";
import { numberIn, plainPunctuation } from "../../core/commands/grammar.ts";
import { partyCalled, unknownParty } from "../../core/commands/names.ts";
import { defaultParty } from "../../core/commands/room-setup.ts";
import { withZone } from "../../core/commands/time-zone.ts";
import {
  reply,
  type VerbRequest,
  requireModerator,
  type AnyVerb,
  type Needs,
  type Verb,
} from "../../core/commands/verb.ts";
import { showTime } from "../../dates/zones.ts";
import { askedIn } from "../../memory/remembered.ts";
import { markdownText } from "../../record/escape.ts";
import { t } from "./lines.ts";
import { readRecurrence, timesAfter } from "./recurrence.ts";
import {
  addSchedule,
  changeSchedule,
  findsOwnTopic,
  nextTime,
  readSchedule,
  readsChannel,
  removeSchedule,
  type Schedule,
  scheduledParty,
  scheduleKey,
  schedulesUnder,
} from "./schedules.ts";
import { showRecurrence } from "./show-recurrence.ts";

const TOPIC_LENGTH = 2_000;
const WHEN_STARTS =
  /(?<=^| )(?:(?:every|each|daily|(?:bi-?)?(?:weekly|monthly)|fortnightly|weekdays|cron|on|at|once|\w+days|the (?:first|second|third|fourth|last)|first|last)\b|["`]?[\d*])/i;
const REPEATS = /\b(?:every|each|daily|(?:bi-?)?(?:weekly|monthly)|fortnightly|\w+days|cron)\b|\* /i;

/** `PARTY WHEN : topic`. The colon in a time is not the one before the topic. */
function partsOf(
  parties: Needs<"offeredParty">,
  rest: string,
  catalog: Catalog,
): { name: string; party?: Party; when: string; topic: string } {
  const plain = plainPunctuation(rest.slice(0, 300));
  const colon = plain.search(/(?<!\d):|:(?!\d)|\n|$/);
  const words = plain.slice(0, colon).trim().split(/\s+/);
  const topic = rest.slice(colon + 1).trim();
  for (let length = Math.min(words.length, 8); length > 0; length--) {
    const name = words.slice(0, length).join(" ").replaceAll('"', "");
    const party = partyCalled(catalog, name) ?? scheduledParty(parties, catalog, name.toLowerCase());
    if (party) return { name, party, when: words.slice(length).join(" "), topic };
  }
  const head = words.join(" ");
  const start = WHEN_STARTS.exec(head)?.index ?? head.length;
  return { name: head.slice(0, start).trim(), when: head.slice(start), topic };
}

const schedule = (
  parties: Needs<"offeredParty">,
): Verb<"models" | "store" | "platformAt" | "memory" | "postSender" | "formats"> => ({
  names: ["schedule"],
  takes: () => t("schedule.takes"),
  about: () => t("schedule.about"),
  fits(rest, { catalog, marked }) {
    const { name, party, when } = partsOf(parties, rest, catalog);
    // A time may be in any language, and in one with no spaces its figures start no word.
    const isTime = marked || WHEN_STARTS.test(when) || /\d/.test(when);
    const namesParty = party !== undefined && (when === "" || /[-_]/.test(name) || isTime);
    return (
      rest === "" || namesParty || (REPEATS.test(when) && (/\d|noon/.test(when) || /^$|[-_]/.test(name)))
    );
  },
  reword: (rest, { catalog }) => ({
    kept: { text: partsOf(parties, rest, catalog).topic.slice(0, TOPIC_LENGTH) },
  }),
  run: (rest, request, services) =>
    withZone(`schedule ${rest}`, request, services, async (zoneOf) => {
      const { catalog, author, platform } = request;
      if (platform.unattended || request.place.privacy) throw new Problem(t("needsChannel"));
      const {
        name,
        party = name ? undefined : defaultParty(request),
        topic,
        ...words
      } = partsOf(parties, rest, catalog);
      if (!party) throw unknownParty(catalog, shorten(name, 60));
      if (topic.length > TOPIC_LENGTH) throw new Problem(t("topicTooLong", { most: TOPIC_LENGTH }));
      if (services.models.offline && readsChannel(services, { topic }, party))
        throw new Problem(t("needsModel"));
      const when = await readOrRestate(
        "recurrence",
        words.when,
        (said) => readRecurrence(said, zoneOf),
        request,
        services,
      );
      const place = { ...request.place, thread: undefined };
      const made = await addSchedule(services.store, {
        place,
        by: author,
        party: party.id,
        topic,
        when,
        language: language(),
        ...askedIn(request.message),
        at: request.message?.at,
      });

      const text = await confirmationOf(services, made, party, await services.memory.isOn(place));
      if (request.message) return reply(text);
      // The answer to a slash command is private, and the whole channel should know what will read it.
      await services.postSender.say(platform, place, `scheduled/${request.id}`, { text });
      return {};
    }),
});

async function confirmationOf(
  services: Needs<"formats">,
  made: Schedule,
  party: Party,
  remembers: boolean,
): Promise<string> {
  const { id, when, by, paused } = made;
  const times = await timesAfter(when, Date.now(), 3);

  return stacked(
    t("made.heading", {
      id,
      name: markdownText(by?.name ?? ""),
      party: party.name,
      when: showRecurrence(when),
      zone: when.zone,
    }),
    paused
      ? t("made.paused", { id })
      : t("made.next", { times: times.map((at) => showTime(at, when.zone)).join(" · ") }),
    agendaOf(services, made, party),
    remembers ? t("made.remembers") : t("made.memoryOff"),
    t("made.controls", { id }),
  );
}

function agendaOf(services: Needs<"formats">, made: Schedule, party: Party): string {
  if (readsChannel(services, made, party)) return t("made.reads");
  const topic = made.topic && t("made.topic", { topic: markdownText(made.topic) });
  if (!topic || findsOwnTopic(services, party)) return topic;
  return `${topic}\n${t("made.doesNotRead")}`;
}

function describe(services: Needs<"formats" | "offeredParty">, found: Schedule, catalog: Catalog): string {
  const { id, when, topic, by, paused, next } = found;
  const party = scheduledParty(services, catalog, found.party);
  const facts = [
    `${showRecurrence(when)} (${when.zone})`,
    paused ? t("list.paused") : t("list.next", { time: showTime(next, when.zone) }),
    readsChannel(services, found, party)
      ? t("list.reads")
      : topic && t("list.topic", { topic: markdownText(shorten(topic, 80)) }),
    by ? t("list.setBy", { name: markdownText(by.name) }) : t("list.setByOperator"),
  ];
  return `- \`${id}\` **${party?.name ?? found.party}**: ${facts.filter(Boolean).join(" · ")}`;
}

const schedules: Verb<"store" | "formats" | "offeredParty"> = {
  names: ["schedules"],
  whenRead: "runs",
  about: () => t("schedules.about"),
  async run(_, { place, catalog }, services) {
    const here = await schedulesUnder(services.store, channelPath(place));
    return reply(here.map((found) => describe(services, found, catalog)).join("\n") || t("list.none"));
  },
};

type Act = (found: Schedule, request: VerbRequest, services: Needs<"store">) => Promise<string>;

const controlVerb = (
  name: "unschedule" | "pause" | "unpause" | "run",
  act: Act,
): Verb<"store" | "access"> => ({
  names: [name],
  takes: () => t("id.takes"),
  about: () => t(`${name}.about`),
  fits: (rest) => numberIn(rest) !== undefined || (rest === "" && name.startsWith("un")),
  async run(rest, request, services) {
    const id = numberIn(rest);
    const found = id ? await readSchedule(services.store, scheduleKey({ ...request, id })) : undefined;
    if (!found) throw new Problem(t("which"));
    if (name !== "run" && found.by?.id !== request.author.id)
      await requireModerator(request, services, t("notYours"));
    return reply(await act(found, request, services));
  },
});

const controls = [
  controlVerb("unschedule", async (found, _, { store }) => {
    if (!found.by) throw new Problem(t("operatorsOwn", { id: found.id }));
    await removeSchedule(store, found);
    return t("ended", { id: found.id });
  }),
  controlVerb("pause", async (found, _, { store }) => {
    await changeSchedule(store, found, { paused: true });
    return t("paused", { id: found.id });
  }),
  controlVerb("unpause", async (found, _, { store }) => {
    const next = found.paused ? Math.max(found.next, await nextTime(found.when, Date.now())) : found.next;
    await changeSchedule(store, found, { paused: false, next, recent: found.recent.slice(-1), quiet: 0 });
    await store.queue.wake(scheduleKey(found), next);
    return t("unpaused", { id: found.id, time: showTime(next, found.when.zone), zone: found.when.zone });
  }),
  controlVerb("run", async (found, request, { store }) => {
    await changeSchedule(store, found, { called: found.called ?? request.id });
    await store.queue.wake(scheduleKey(found));
    return t("meetsNow", { id: found.id });
  }),
];

export const scheduleVerbs = (parties: Needs<"offeredParty">): AnyVerb[] => [
  schedule(parties),
  schedules,
  ...controls,
];
