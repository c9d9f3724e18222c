import { lastByKey } from "../../base/lists.ts";
import { foldName } from "../../base/names.ts";
import { type Person, whoIs } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { DAY_MS, dayOf, MINUTE_MS } from "../../base/time.ts";
import { countOf, listOf, oneLine } from "../../base/wording.ts";
import { actionLine } from "../../formats/retro/action-line.ts";
import { RETRO } from "../../formats/retro/party.ts";
import { type Confirmed, confirmedIn, proposalsIn } from "../../formats/retro/state.ts";
import { notice } from "../../log/entry.ts";
import { Actions } from "../../memory/actions.ts";
import { markdownText } from "../../record/escape.ts";
import { readMoment } from "../../schedule/dates.ts";
import { knownZone } from "../../schedule/person-zone.ts";
import { remindAt } from "../../schedule/reminders.ts";
import { wallClock } from "../../schedule/zones.ts";
import { numberIn, plainPunctuation } from "../grammar.ts";
import {
  openRoomOf,
  reply,
  type VerbRequest,
  type VerbResponse,
  type Services,
  signal,
  type Verb,
} from "../verb.ts";

const MOST_LISTED = 30;
const ACTION_LENGTH = 300;

const actions: Verb = {
  names: ["actions", "action items"],
  about: "this channel's open action items",
  async run(_, { place }, { memory }) {
    if (!(await memory.isOn(place)))
      return reply(
        "Memory is off in this channel, so it keeps no action items. A moderator can say `memory on`.",
      );
    const open = await new Actions(memory).open(place);
    if (open.length === 0) return reply("This channel has no open action items.");
    // Any earlier day is over in every time zone.
    const today = dayOf(Date.now() - DAY_MS / 2);
    const lines = open.map(
      (item) => `- ${actionLine(item)}${item.due && item.due < today ? " **overdue**" : ""}`,
    );
    const heading = `${countOf(open.length, "open action item")}, soonest first. \`done ID\` closes one.`;
    const documents =
      lines.length > MOST_LISTED ? [{ name: "actions.md", text: lines.join("\n") }] : undefined;
    return reply([heading, ...lines.slice(0, MOST_LISTED)].join("\n"), { documents });
  },
};

const done: Verb = {
  names: ["done"],
  takes: "ID",
  about: "close an action item",
  fits: (rest) => numberIn(rest) !== undefined,
  async run(rest, { place, room, author }, { memory }) {
    const id = numberIn(rest) ?? 0;
    const closed = await new Actions(memory).close(place, id);
    if (!closed) throw new Problem(`No open action item has the number ${id}. \`actions\` lists them.`);
    if (room?.status === "open" && room.setup.format === RETRO)
      return {
        entries: [
          notice(`${markdownText(author.name)} marked \`${id}\` as done: ${markdownText(closed.text)}`),
        ],
      };
    return reply(`Done: ${actionLine(closed)}`);
  },
};

const take: Verb = {
  names: ["take action"],
  fits: (rest) => /^\d\b/.test(rest),
  run(rest, request, services) {
    const room = openRoomOf(request);
    const [, number, when = ""] = /^(\d+)\s*([^]*)$/.exec(rest) ?? [];
    const proposal = Number(number);
    const text = proposalsIn(room)[proposal - 1];
    const taken = confirmedIn(room).find((item) => item.proposal === proposal);
    if (taken) throw new Problem(`${markdownText(taken.owner.name)} has already taken that one.`);
    if (!text)
      throw new Problem(
        "That proposal is not there, or went with a changed note. Add it as your own action.",
      );
    return confirm({ text, owner: request.author, proposal }, when, request, services);
  },
};

const DUE = /\s(?:by|due|before)\s|\s(?=(?:in|within) \S+ (?:minute|hour|day|week|month))/gi;

const action: Verb = {
  names: ["action"],
  takes: "[NAME:] TEXT by DATE",
  about: "in a retro, confirm an action item",
  fits: (_, { room }) => room?.setup.format === RETRO,
  run(rest, request, services) {
    if (rest.length > ACTION_LENGTH)
      throw new Problem(`An action item holds ${ACTION_LENGTH} characters. Shorten it.`);
    const due = [...rest.matchAll(DUE)].at(-1);
    if (!due) throw new Problem("By when? Say it again with a date, like `fix the alert by Friday`.");
    const when = rest.slice(due.index + due[0].length);
    return confirm(
      ownerAndText(rest.slice(0, due.index).replace(/,$/, ""), request),
      when,
      request,
      services,
    );
  },
};

/** `Lee: fix it`, `Lee to fix it` and `@Lee fix it` are Lee's. Anything else belongs to whoever said it. */
function ownerAndText(words: string, request: VerbRequest): { owner: Person; text: string } {
  const { people, signals } = openRoomOf(request);
  const here = lastByKey([...people, ...signals.flatMap(({ by }) => by ?? [])], ({ id }) => id);
  const [head = "", labelled, mentioned] =
    /^@?([^:：]{1,40}?)(?: ?[:：]| to | will ) ?|^@(\S+) /.exec(words) ?? [];
  const typed = foldName(labelled ?? mentioned ?? "");
  const isCalled = ({ name }: Person): boolean =>
    [name, name.split(" ")[0] ?? ""].map(foldName).includes(typed);
  const [owner, namesake] = typed ? here.filter(isCalled) : [];
  if (owner && !namesake) return { owner, text: words.slice(head.length) };
  if (!namesake && !words.startsWith("@") && !/^\p{Lu}\p{Ll}+(?::| will )/u.test(words))
    return { owner: request.author, text: words };
  const names = listOf(
    here.slice(0, 12).map(({ name }) => markdownText(name)),
    "disjunction",
  );
  throw new Problem(
    `Whose is it? Start with \`Name:\` for someone who took part (${names}), or with a verb if it is yours.`,
  );
}

async function confirm(
  item: Omit<Confirmed, "due" | "id">,
  when: string,
  request: VerbRequest,
  services: Services,
): Promise<VerbResponse> {
  const { store, memory } = services;
  const room = openRoomOf(request);
  const { place, author } = request;
  const text = oneLine(item.text);
  const owner = whoIs(item.owner);
  if (!text) throw new Problem("Say what will be done, like `fix the alert by Friday`.");
  if (confirmedIn(room).some((other) => other.text === text && other.owner.id === owner.id))
    throw new Problem("That action item is already confirmed.");

  // A day is the same day nearly everywhere, so nobody is asked for a zone over one.
  const zone = (await knownZone(services, place, author)) ?? "UTC";
  const { day, at, relative } = await readMoment(plainPunctuation(when), async () => zone);
  const due = relative && at ? dayOf(wallClock(at, zone)) : day;
  const [kept] = await new Actions(memory).add(place, [
    { text, owner, due, by: author.name, people: [author.id, owner.id], link: room.opened.link },
  ]);
  if (kept && at && (!relative || at - Date.now() < DAY_MS - MINUTE_MS))
    await remindAt(store, place, kept.id, at);

  const confirmed: Confirmed = { ...item, text, owner, due, id: kept?.id };
  const isOwn = owner.id === author.id;
  const deed = item.proposal
    ? `took proposal ${item.proposal}`
    : `${isOwn ? "took on" : "handed out"} an action item`;
  const sequel = kept
    ? `\`@Party done ${kept.id}\` closes it.`
    : "Memory is off here, so only the record will have it, with no reminder.";
  const told = notice(
    `${markdownText(author.name)} ${deed}: ${actionLine({ text, owner, due })}. ${sequel}`,
    {
      inTalk: true,
      notify: isOwn ? undefined : owner,
    },
  );
  return { entries: [signal("action", author, JSON.stringify(confirmed)), told] };
}

export const actionVerbs: Verb[] = [actions, done, take, action];
