import { lastByKey } from "../../base/lists.ts";
import { foldName } from "../../base/names.ts";
import { type Person, whoIs } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { DAY_MS, dayOf, MINUTE_MS } from "../../base/time.ts";
import { countOf, listOf, oneLine } from "../../base/wording.ts";
import { numberIn, plainPunctuation } from "../../core/commands/grammar.ts";
import { knownZone } from "../../core/commands/time-zone.ts";
import {
  openRoomOf,
  reply,
  roomOf,
  type VerbRequest,
  type VerbResponse,
  type Services,
  signal,
  type Verb,
} from "../../core/commands/verb.ts";
import { type NewEntry, notice } from "../../core/log/entry.ts";
import { readMoment } from "../../dates/dates.ts";
import { wallClock } from "../../dates/zones.ts";
import { actionLine } from "../../memory/action-line.ts";
import { Actions } from "../../memory/actions.ts";
import { askedIn } from "../../memory/remembered.ts";
import { markdownText } from "../../record/escape.ts";
import { remindAt } from "../actions/reminders.ts";
import { RETRO } from "./party.ts";
import { type Confirmed, confirmedIn, proposalsIn } from "./state.ts";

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
  async run(rest, request, services) {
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
    return confirm(
      await dated({ text, owner: request.author, proposal }, when, request, services),
      request,
      services,
    );
  },
};

const DUE = /\s(?:by|due|before)\s|\s(?=(?:in|within) \S+ (?:minute|hour|day|week|month))/gi;

const action: Verb = {
  names: ["action"],
  takes: "[NAME:] TEXT by DATE",
  about: "in a retro, confirm an action item",
  fits: (_, { room }) => room?.setup.format === RETRO,
  async run(rest, request, services) {
    openRoomOf(request);
    return confirm(await readAction(rest, request, services), request, services);
  },
  async reword(rest, request, services) {
    const { at: _at, ...item } = await readAction(rest, request, services);
    const known = await services.memory.list(request.place);
    const id = known.find(({ messageId }) => messageId === request.message?.id)?.id;
    return { kept: item, entries: entriesOf({ ...item, id }, request) };
  },
};

/** `at` is the time of day to remind of it, if one was named. */
type Dated = Omit<Confirmed, "id"> & { at?: number };

async function readAction(rest: string, request: VerbRequest, services: Services): Promise<Dated> {
  if (rest.length > ACTION_LENGTH)
    throw new Problem(`An action item holds ${ACTION_LENGTH} characters. Shorten it.`);
  const due = [...rest.matchAll(DUE)].at(-1);
  if (!due) throw new Problem("By when? Say it again with a date, like `fix the alert by Friday`.");
  const item = ownerAndText(rest.slice(0, due.index).replace(/,$/, ""), request);
  return dated(item, rest.slice(due.index + due[0].length), request, services);
}

/** `Lee: fix it`, `Lee to fix it` and `@Lee fix it` are Lee's. Anything else belongs to whoever said it. */
function ownerAndText(words: string, request: VerbRequest): { owner: Person; text: string } {
  const { people, signals } = roomOf(request);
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

async function dated(
  item: Omit<Dated, "due">,
  when: string,
  { place, author, message }: VerbRequest,
  services: Services,
): Promise<Dated> {
  const text = oneLine(item.text);
  if (!text) throw new Problem("Say what will be done, like `fix the alert by Friday`.");
  // A day is the same day nearly everywhere, so nobody is asked for a zone over one.
  const zone = (await knownZone(services, place, author)) ?? "UTC";
  const { day, at, relative } = await readMoment(plainPunctuation(when), async () => zone, message?.at);
  const due = relative && at ? dayOf(wallClock(at, zone)) : day;
  const isTimed = at !== undefined && (!relative || at - Date.now() < DAY_MS - MINUTE_MS);
  return { ...item, text, owner: whoIs(item.owner), due, at: isTimed ? at : undefined };
}

async function confirm(
  { at, ...item }: Dated,
  request: VerbRequest,
  { store, memory }: Services,
): Promise<VerbResponse> {
  const room = openRoomOf(request);
  const { place, author, message } = request;
  const { text, owner, due } = item;
  if (confirmedIn(room).some((other) => other.text === text && other.owner.id === owner.id))
    throw new Problem("That action item is already confirmed.");
  const kept = await memory.addOnce(place, {
    type: "action",
    text,
    owner,
    due,
    by: author.name,
    confirmed: true,
    people: [author.id, owner.id],
    link: room.opened.link,
    ...askedIn(message),
  });
  if (kept && at) await remindAt(store, place, kept.id, at);
  return { entries: entriesOf({ ...item, id: kept?.id }, request) };
}

function entriesOf(confirmed: Confirmed, { author, message }: VerbRequest): NewEntry[] {
  const { id, text, owner, due, proposal } = confirmed;
  const isOwn = owner.id === author.id;
  const deed = proposal ? `took proposal ${proposal}` : `${isOwn ? "took on" : "handed out"} an action item`;
  const sequel = id
    ? `\`@Party done ${id}\` closes it.`
    : "Memory is off here, so only the record will have it, with no reminder.";
  const told = notice(
    `${markdownText(author.name)} ${deed}: ${actionLine({ text, owner, due })}. ${sequel}`,
    {
      inTalk: true,
      notify: isOwn ? undefined : owner,
    },
  );
  return [signal("action", author, JSON.stringify(confirmed)), told].map((entry) => ({
    ...entry,
    messageId: message?.id,
  }));
}

export const retroActionVerbs: Verb[] = [actions, done, take, action];
