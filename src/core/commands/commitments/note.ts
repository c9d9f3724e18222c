import { lastByKey } from "../../../base/lists.ts";
import { sameName } from "../../../base/names.ts";
import { Problem } from "../../../base/problem.ts";
import { shorten } from "../../../base/wording.ts";
import {
  askedIn,
  isCommitment,
  madeFrom,
  MEMORY_LENGTH,
  type NewMemory,
  type Remembered,
  standing,
} from "../../../memory/remembered.ts";
import { markdownText } from "../../../record/escape.ts";
import { NOTED } from "../../../record/noted.ts";
import { type NewEntry, type Notice, notice, type Signal } from "../../log/entry.ts";
import { isHeard } from "../../log/room.ts";
import { memoryIsOff, type Needs, type VerbRequest, type VerbResponse } from "../verb.ts";
import { type Commitment, type Draft, draftOf } from "./draft.ts";
import { t } from "./lines.ts";
import { aboutDue, changeButtons, itemOf, tellAll, toNotify } from "./tell.ts";

export type NoteUses = "models" | "store" | "platformAt" | "memory" | "postSender";

interface Kept extends Draft {
  id: number;
  replaced?: Remembered;
}

/** Keeps all that one message or command commits to, and says so in one line. */
export async function noteCommitments(
  commitments: Commitment[],
  request: VerbRequest,
  services: Needs<NoteUses>,
): Promise<VerbResponse> {
  const isRead = Boolean(request.fromReading);
  const drafts: Draft[] = [];
  for (const commitment of commitments) drafts.push(await draftOf(commitment, request, services, isRead));
  return noteDrafts(drafts, request, services);
}

export async function noteDrafts(
  drafts: Draft[],
  request: VerbRequest,
  services: Needs<NoteUses>,
): Promise<VerbResponse> {
  const { memory } = services;
  const { place, author, message, fromReading } = request;
  if (!(await memory.isOn(place))) return noteInRoomOnly(drafts, request);
  const known = standing(await memory.list(place)).filter(isCommitment);

  const kept: Kept[] = [];
  for (const draft of lastByKey(drafts, ({ type, text, who }) => `${type}/${who}/${text}`)) {
    const replaced = known.find(({ id, type }) => id === draft.replaces && type === draft.type);
    if (draft.replaces && !replaced && !fromReading) throw new Problem(t("unknown", { id: draft.replaces }));
    const twin = known.find((other) => isSame(other, draft) && (!message || other.messageId !== message.id));
    if (twin && drafts.length === 1) throw new Problem(t("repeated", { id: twin.id }));
    const entry = entryOf({ ...draft, replaces: replaced?.id }, request);
    const added = twin || (await memory.wasForgotten(entry)) ? undefined : await memory.addOnce(place, entry);
    if (added) kept.push({ ...draft, id: added.id, replaced });
  }
  if (kept.length === 0) return {};

  // A post notifies one person, so each further owner has a line of their own.
  const [first] = kept.flatMap(({ owner }) => toNotify(owner, author) ?? []);
  const told = (item: Kept): string | undefined => (toNotify(item.owner, author) ?? first)?.id;
  const groups = [...new Set(kept.map(told))].map((id) => kept.filter((item) => told(item) === id));
  const notices = await Promise.all(groups.map((group) => noticeOf(group, request, services)));
  const taken = kept.filter(({ proposal }) => proposal).map((item) => signalOf(item, request));
  const recalled: NewEntry = { type: "recalled", ids: kept.map(({ id }) => id) };
  return tellAll(notices, request, services, [...taken, recalled]);
}

const isSame = (entry: Remembered, { type, text, owner, due }: Draft): boolean =>
  entry.type === type && sameName(entry.text, text) && entry.owner?.id === owner?.id && entry.due === due;

function entryOf(draft: Draft, request: VerbRequest): NewMemory {
  const { author, message, place, room, fromReading, ownWords } = request;
  const { type, text, owner, due, remindAt, replaces, who, when } = draft;
  const line = room?.talk.findLast((each) => message && isHeard(each) && each.messageId === message.id);
  // A model worded it from the room's talk, so words that are erased from the room go from it too.
  const source =
    room && (fromReading || draft.proposal)
      ? (madeFrom(room, line ? [line] : []).source ?? { room: room.key, seqs: [], at: room.at })
      : undefined;
  const said = ownWords && message ? shorten(ownWords, MEMORY_LENGTH) : undefined;
  return {
    type,
    text,
    owner,
    due,
    remindAt,
    replaces,
    by: author.name,
    confirmed: true,
    noted: { person: author.id, opened: room?.opened.at, said, who, when },
    people: [...new Set([author.id, owner?.id ?? author.id])],
    link: message?.link ?? room?.opened.link,
    source,
    ...askedIn(message, place),
  };
}

function deedOf(draft: Draft, { author }: VerbRequest, id?: number): string {
  const { type, owner, proposal } = draft;
  const facts = { name: markdownText(author.name), item: itemOf(draft, id) };
  if (proposal && owner?.id === author.id) return t("tookProposal", { ...facts, proposal });
  return t(type === "decision" ? "decided" : owner?.id === author.id ? "tookOn" : "handedOut", facts);
}

async function noticeOf(items: Kept[], request: VerbRequest, services: Needs<"store">): Promise<Notice> {
  const actions = items.filter(({ type }) => type === "action");
  const dates = await Promise.all(actions.map((item) => aboutDue(item.id, item, request, services)));
  const lines = [
    ...items.flatMap((item) => [
      deedOf(item, request, actions.length > 1 ? item.id : undefined),
      ...(item.replaced ? [t("replaces", { item: markdownText(shorten(item.replaced.text, 80)) })] : []),
      ...(item.questions ?? []),
    ]),
    ...dates.flatMap((about) => about.lines),
    ...(request.fromReading ? [] : actions.map(({ id }) => t("howToClose", { id }))),
  ];
  return notice(lines.join(" "), {
    buttons: [
      { label: t("undo"), command: `undo ${items.map(({ id }) => id).join(" ")}` },
      ...changeButtons(actions),
      ...dates.flatMap(({ buttons }) => buttons).slice(-1),
    ],
    notify: items.map(({ owner }) => toNotify(owner, request.author)).find(Boolean),
    messageId: request.message?.id,
  });
}

export const signalOf = (
  { type, text, owner, due, id, proposal }: Draft & { id?: number },
  { author, message }: VerbRequest,
): Signal => ({
  ...NOTED[type].entry(author, { text, owner, due, id, proposal }),
  messageId: message?.id,
  ...(proposal && { fromModel: true }),
});

/** With memory off, only the room's log may hold it. Plain words are there already, as talk. */
function noteInRoomOnly(drafts: Draft[], request: VerbRequest): VerbResponse {
  const { room, message, author, fromReading } = request;
  if (!room || room.opened.origin === "guest" || room.status !== "open") throw memoryIsOff();
  const text = [...drafts.map((draft) => deedOf(draft, request)), t("onlyInRecord")].join(" ");
  const notify = drafts.map(({ owner }) => toNotify(owner, author)).find(Boolean);
  const signals = drafts
    .filter(({ proposal }) => proposal || !fromReading || !message)
    .map((draft) => signalOf(draft, request));
  return { entries: [...signals, notice(text, { inTalk: !fromReading, notify, messageId: message?.id })] };
}
