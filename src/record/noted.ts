import { z } from "zod";
import { likeness } from "../base/likeness.ts";
import { sameName } from "../base/names.ts";
import type { Person } from "../base/place.ts";
import { dotted, shorten } from "../base/wording.ts";
import { declareSignal } from "../core/log/declared.ts";
import type { Signal } from "../core/log/entry.ts";
import { isHeard, type Room } from "../core/log/room.ts";
import type { Remembered } from "../memory/remembered.ts";
import type { Commitments } from "./commitments.ts";
import { labelsOf } from "./lines.ts";
import type { Commitment } from "./minutes.ts";
import type { StoredRecord } from "./stored-record.ts";

// What the host noted when it was said is kept in the channel's memory alone. A record shows it as it is there now,
// so an undo, an edit or a new owner has one place to change.

const Logged = z.object({
  text: z.string(),
  owner: z.object({ id: z.string().optional(), name: z.string() }).optional(),
  due: z.string().optional(),
  /** Its number in the channel's memory, unless that is off. */
  id: z.number().optional(),
  /** The number of the proposal that it was. */
  proposal: z.number().optional(),
  /** That proposal is free again. */
  undone: z.boolean().optional(),
});
export type LoggedCommitment = z.infer<typeof Logged>;

/** Logged where memory cannot tell: while it is off, and for a proposal that someone took. */
export const NOTED = { decision: declareSignal("decision", Logged), action: declareSignal("action", Logged) };

/** Tells a room what has become of the memory entry `id`, if that was one of its proposals. Without `now` it is undone. */
export function proposalChanged(
  room: Room | undefined,
  by: Person,
  id: number,
  now?: Pick<Remembered, "owner" | "due">,
): Signal[] {
  const taken = room && NOTED.action.all(room).findLast(({ value }) => value.proposal && value.id === id);
  if (!taken) return [];
  const value = { ...taken.value, owner: now?.owner, due: now?.due, undone: !now };
  return [{ ...NOTED.action.entry(by, value), messageId: taken.messageId, fromModel: true }];
}

const QUOTE_LENGTH = 600;

type RoomFacts = Pick<StoredRecord, "place" | "openedAt"> & { messages?: { id: string }[] };

function notedAmong(entries: Remembered[], { place, openedAt, messages = [] }: RoomFacts): Remembered[] {
  const heard = new Set(messages.map(({ id }) => id));
  return entries.filter(
    ({ noted, thread, messageId = "" }) =>
      noted && ((thread === place.thread && noted.opened === openedAt) || heard.has(messageId)),
  );
}

/** Those that a later one has replaced too. */
export const notedIn = (room: Room, entries: Remembered[]): Remembered[] =>
  notedAmong(entries, {
    place: room.place,
    openedAt: room.opened.at,
    messages: room.talk.filter(isHeard).flatMap(({ messageId: id }) => (id ? { id } : [])),
  });

/** The entry of the message that made it, or for a slash command the last line before. */
export const madeAt = ({ messages, talk }: Room, { messageId = "", at }: Remembered): number =>
  (messages.get(messageId) ?? talk.findLast((line) => line.at <= at))?.seq ?? 0;

/** What people noted while memory was off. */
export function loggedIn(room: Room): Commitments {
  const of = (type: keyof typeof NOTED): Commitment[] =>
    NOTED[type]
      .all(room)
      .flatMap(({ seq, by, value: { id, text, owner, due } }) =>
        id === undefined && by
          ? { text, owner, due, quote: { by: by.name, person: by.id, text, seq }, sources: [seq] }
          : [],
      );
  return { decisions: of("decision"), actions: of("action") };
}

export interface Claim {
  made: Commitment;
  /** The entry that the model says it is. */
  noted?: number;
}

/** The model's commitments of one type, without those that are noted already. `noted` has that type's entries. */
export function withoutNoted(
  room: Room,
  claims: Claim[],
  noted: Remembered[],
  logged: Commitment[],
): Commitment[] {
  const unnamed = claims
    .filter((claim) => !noted.some(({ id }) => id === claim.noted))
    .map(({ made }) => made);
  const left = new Set(
    unnamed.filter((made) => ![...noted, ...logged].some(({ text }) => sameName(text, made.text))),
  );
  const unclaimed = noted.filter(
    ({ id, text }) => !claims.some((claim) => claim.noted === id || sameName(claim.made.text, text)),
  );
  for (const { text, messageId = "" } of unclaimed) {
    const seq = room.messages.get(messageId)?.seq;
    const [twin] = [...left]
      .filter(({ sources }) => seq !== undefined && sources.includes(seq))
      .sort((a, b) => likeness(b.text, text) - likeness(a.text, text));
    if (twin) left.delete(twin);
  }
  return [...left];
}

/** The record as people see it, with what memory holds of its room. */
export function withNoted(stored: StoredRecord, entries: Remembered[]): StoredRecord {
  const { minutes, messages = [] } = stored;
  const { formatReport } = minutes;
  const lead = formatReport?.leadsWithActions;
  const inRoom = new Set(notedAmong(entries, stored));
  const replaced = new Set(entries.filter((entry) => inRoom.has(entry)).map(({ replaces }) => replaces));
  const own = entries.filter(
    (entry) => !replaced.has(entry.id) && (inRoom.has(entry) || lead?.ids.includes(entry.id)),
  );
  const of = (wanted: string): Commitment[] =>
    own
      .filter(({ type }) => type === wanted)
      .map(({ text, owner, due, by = "", link, noted, messageId }) => {
        const seq = messages.find(({ id }) => id === messageId)?.seq;
        const words = shorten(noted?.said ?? text, QUOTE_LENGTH);
        const quote = { by, person: noted?.person, text: words, seq: seq ?? 0, link };
        return { text, owner, due, quote, sources: seq ? [seq] : [] };
      });
  const decisions = [...of("decision"), ...minutes.decisions];
  const actions = [...of("action"), ...minutes.actions];
  if (!formatReport || !lead) return { ...stored, minutes: { ...minutes, decisions, actions } };

  const points = actions.map(({ text, owner, due }) => ({
    text: dotted(text, owner?.name, due && `${labelsOf(minutes)("due")} ${due}`),
  }));
  const sections = [
    ...(points.length > 0 ? [{ title: lead.title, points, inPost: true }] : []),
    ...formatReport.sections,
  ];
  const actionItems = actions.map(({ text, owner, due }) => ({ text, owner: owner?.name, due }));
  const data = { ...formatReport.data, actionItems };
  return {
    ...stored,
    minutes: { ...minutes, decisions, actions: [], formatReport: { ...formatReport, sections, data } },
  };
}
