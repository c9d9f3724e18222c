import { lastByKey } from "../../base/lists.ts";
import { foldName } from "../../base/names.ts";
import { type Person, whoIs } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { DAY_MS, dayOf, MINUTE_MS } from "../../base/time.ts";
import { oneLine } from "../../base/wording.ts";
import { plainPunctuation } from "../../core/commands/grammar.ts";
import { knownZone } from "../../core/commands/time-zone.ts";
import {
  openRoomOf,
  roomOf,
  type VerbRequest,
  type VerbResponse,
  type Needs,
  type Verb,
} from "../../core/commands/verb.ts";
import { type NewEntry, notice } from "../../core/log/entry.ts";
import { readMoment } from "../../dates/dates.ts";
import { wallClock } from "../../dates/zones.ts";
import { actionLine } from "../../memory/action-line.ts";
import { askedIn, type NewMemory } from "../../memory/remembered.ts";
import { markdownText } from "../../record/escape.ts";
import { t } from "./lines.ts";
import { RETRO } from "./party.ts";
import { ACTION, type Confirmed, confirmedIn, proposalsIn } from "./state.ts";

const ACTION_LENGTH = 300;

type Used = "store" | "platformAt" | "memory";

const take: Verb<Used> = {
  names: ["take action"],
  fits: (rest) => /^\d\b/.test(rest),
  async run(rest, request, services) {
    const room = openRoomOf(request);
    const [, number, when = ""] = /^(\d+)\s*([^]*)$/.exec(rest) ?? [];
    const proposal = Number(number);
    const text = proposalsIn(room)[proposal - 1];
    const taken = confirmedIn(room).find((item) => item.proposal === proposal);
    if (taken) throw new Problem(t("proposals.taken", { name: markdownText(taken.owner.name) }));
    if (!text) throw new Problem(t("proposals.gone"));
    const item = await withDate({ text, owner: request.author, proposal }, when, request, services);
    return confirm(item, request, services);
  },
};

const DUE = /\s(?:by|due|before)\s|\s(?=(?:in|within) \S+ (?:minute|hour|day|week|month))/gi;

const action: Verb<Used> = {
  names: ["action"],
  takes: () => t("action.takes"),
  about: () => t("action.about"),
  fits: (_, { room }) => room?.setup.format === RETRO,
  async run(rest, request, services) {
    openRoomOf(request);
    return confirm(await readAction(rest, request, services), request, services);
  },
  async reword(rest, request, services) {
    const { remindAt, ...item } = await readAction(rest, request, services);
    const known = await services.memory.list(request.place);
    const id = known.find(({ messageId }) => messageId === request.message?.id)?.id;
    return { kept: { ...item, remindAt }, entries: entriesOf({ ...item, id }, request) };
  },
};

type Dated = Omit<Confirmed, "id"> & Pick<NewMemory, "remindAt">;

async function readAction(rest: string, request: VerbRequest, services: Needs<Used>): Promise<Dated> {
  if (rest.length > ACTION_LENGTH) throw new Problem(t("action.tooLong", { most: ACTION_LENGTH }));
  const due = [...rest.matchAll(DUE)].at(-1);
  if (!due) throw new Problem(t("action.needsDate"));
  const item = ownerAndText(rest.slice(0, due.index).replace(/,$/, ""), request);
  return withDate(item, rest.slice(due.index + due[0].length), request, services);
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
  throw new Problem(
    t("action.needsOwner", { names: here.slice(0, 12).map(({ name }) => markdownText(name)) }),
  );
}

async function withDate(
  item: Omit<Dated, "due">,
  when: string,
  { place, author, message }: VerbRequest,
  services: Needs<Used>,
): Promise<Dated> {
  const text = oneLine(item.text);
  if (!text) throw new Problem(t("action.needsText"));
  // A day is the same day nearly everywhere, so nobody is asked for a zone over one.
  const zone = (await knownZone(services, place, author)) ?? "UTC";
  const { day, at, relative } = await readMoment(plainPunctuation(when), async () => zone, message?.at);
  const due = relative && at ? dayOf(wallClock(at, zone)) : day;
  const isTimed = at !== undefined && (!relative || at - Date.now() < DAY_MS - MINUTE_MS);
  return { ...item, text, owner: whoIs(item.owner), due, remindAt: isTimed ? at : undefined };
}

async function confirm(
  { remindAt, ...item }: Dated,
  request: VerbRequest,
  { memory }: Needs<Used>,
): Promise<VerbResponse> {
  const room = openRoomOf(request);
  const { place, author, message } = request;
  const { text, owner, due } = item;
  if (confirmedIn(room).some((other) => other.text === text && other.owner.id === owner.id))
    throw new Problem(t("action.repeated"));
  const kept = await memory.addOnce(place, {
    type: "action",
    text,
    owner,
    due,
    remindAt,
    by: author.name,
    confirmed: true,
    people: [author.id, owner.id],
    link: room.opened.link,
    // A model worded a proposal from the notes, so words that are erased from the room go from it too.
    source: item.proposal ? { room: room.key, seqs: [], at: room.at } : undefined,
    ...askedIn(message, place),
  });
  return { entries: entriesOf({ ...item, id: kept?.id }, request) };
}

function entriesOf(confirmed: Confirmed, { author, message }: VerbRequest): NewEntry[] {
  const { id, text, owner, due, proposal } = confirmed;
  const isOwn = owner.id === author.id;
  const facts = { name: markdownText(author.name), item: actionLine({ text, owner, due }) };
  const deed = proposal
    ? t("action.tookProposal", { ...facts, proposal })
    : t(isOwn ? "action.tookOn" : "action.handedOut", facts);
  const sequel = id ? t("action.howToClose", { id }) : t("action.memoryOff");
  const messageId = message?.id;
  return [
    { ...ACTION.entry(author, confirmed), messageId, ...(proposal && { fromModel: true }) },
    notice(`${deed} ${sequel}`, { inTalk: true, notify: isOwn ? undefined : owner, messageId }),
  ];
}

export const retroActionVerbs: Verb<Used>[] = [take, action];
