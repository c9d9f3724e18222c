import { isDeepStrictEqual } from "node:util";
import type { Person } from "../../base/place.ts";
import {
  type Entry,
  type Fetched,
  type Heard,
  type Logged,
  type Opened,
  type Read,
  type Signal,
  reachesPersonas,
  withoutFiles,
} from "./entry.ts";
import { applyDelivery, dropFromOutbox } from "./fold-deliveries.ts";
import { t } from "./lines.ts";
import {
  heardAt,
  isHeard,
  isSaid,
  type Line,
  type LivePost,
  type Room,
  talkAfter,
  withoutResults,
} from "./room.ts";
import { seatsOf } from "./seats.ts";
import { shareSetup } from "./shared-setup.ts";
import { END, REPEAT, STOP } from "./signals.ts";

const RECENT_LINES = 12;
/** The links of a message that personas only listen to stay unread, and must not pile up. */
const MOST_UNFETCHED = 30;

export const foldRoom = (key: string, entries: Entry[]): Room | undefined =>
  entries.reduce<Room | undefined>((room, entry) => foldEntry(key, room, entry), undefined);

/** Changes `before` in place, unless the entry opens a new room. */
export function foldEntry(key: string, before: Room | undefined, entry: Entry): Room | undefined {
  if (entry.type === "opened" || entry.type === "changed") shareSetup(entry.setup);
  const room = entry.type === "opened" ? freshRoom(key, entry, before) : before;
  if (!room) return undefined;
  room.seq = entry.seq;
  room.at = entry.at;

  switch (entry.type) {
    case "changed":
      room.setup = { ...room.setup, ...entry.setup };
      if (entry.setup.party)
        room.parties.push({ since: entry.seq, id: room.setup.party.id, memory: room.setup.memory });
      if (entry.setup.format) startFormat(room, entry.seq);
      if (entry.setup.cast) {
        // A cast that has yet to speak, such as a meeting's chosen experts, is dealt afresh.
        const hasSpoken = talkAfter(room, room.since).some(isSaid);
        room.seats = seatsOf(entry.setup.cast, hasSpoken ? room.seats : []);
      }
      break;
    case "heard":
      addToTalk(room, entry);
      if (entry.messageId) room.messages.set(entry.messageId, entry);
      if (entry.links) awaitLinks(room, entry.seq, entry.links);
      if (entry.author.bot) break;
      room.activeAt = entry.at;
      if (!room.people.some(({ id }) => id === entry.author.id)) room.people.push(entry.author);
      if (entry.toRead) room.unread.push({ line: entry, seq: entry.seq });
      else if (reachesPersonas(entry.to)) room.halted = false;
      followName(room, entry.author, entry.earlier);
      break;
    case "read":
      applyReading(room, entry);
      break;
    case "read-again": {
      const line = room.talk.findLast(({ seq }) => seq === entry.of);
      if (line && isHeard(line)) room.unread.push({ line, seq: entry.seq, isEdit: true });
      break;
    }
    case "fetched":
      applyFetched(room, entry);
      break;
    case "handled":
      if (room.messages.get(entry.messageId)?.type !== "heard") room.messages.set(entry.messageId, entry);
      break;
    case "said":
    case "notice":
      if (entry.type === "notice" && entry.postedAs) {
        room.live.set(entry.seq, { entry, messageId: entry.postedAs });
        break;
      }
      // A turn that lost the race with `stop` was never part of the talk.
      if (entry.type === "said" && room.halted) break;
      if (entry.type === "said" || entry.inTalk) addToTalk(room, entry);
      if (entry.type === "notice" && entry.refutes) refute(room, entry.refutes);
      if (entry.type === "notice" && entry.messageId) room.answered.add(entry.messageId);
      room.outbox.push({ entry, part: 0, unsure: false });
      room.activeAt = entry.at;
      break;
    case "signal":
      applySignal(room, entry);
      if (entry.by) followName(room, entry.by);
      break;
    case "result":
      for (const retired of entry.retires ?? []) room.results.delete(retired);
      room.results.set(entry.key, entry);
      if (entry.failure && (entry.who || entry.capped)) room.failures.push(entry);
      break;
    case "summary":
      room.summaries.push(entry);
      break;
    case "recalled":
      room.recalled.push(entry);
      break;
    case "left-out":
      room.leftOut.add(`${entry.of}/${entry.name}`);
      break;
    case "delivery":
      applyDelivery(room, entry);
      break;
    case "updated": {
      const post = room.live.get(entry.of);
      if (post) post.shown = entry.digest ?? "";
      if (entry.last) room.live.delete(entry.of);
      break;
    }
    case "revised":
      room.revisedAt = entry.seq;
      room.revised = entry.of;
      room.isHalfRevised = entry.halfway;
      break;
    case "set-aside":
      setAside(room);
      break;
    case "ended":
      room.status = "ended";
      break;
    case "reopened":
      room.status = "open";
      delete room.setAside;
      // Someone is there after all, though a guest still leaves when it has answered.
      room.setup = { ...room.setup, unattended: room.opened.origin === "guest" };
      room.activeAt = entry.at;
      break;
  }
  return room;
}

function freshRoom(key: string, opened: Logged<Opened>, before: Room | undefined): Room {
  return {
    key,
    place: opened.place,
    opened,
    setup: opened.setup,
    seats: seatsOf(opened.setup.cast),
    seq: opened.seq,
    at: opened.at,
    since: opened.seq,
    parties: [{ since: opened.seq, id: opened.setup.party.id, memory: opened.setup.memory }],
    formats: [opened.setup.format],
    status: "open",
    stoppedAt: 0,
    revisedAt: 0,
    revised: [],
    halted: false,
    activeAt: opened.at,
    talk: [],
    unread: [],
    calledOff: new Map(),
    acted: new Set(),
    people: opened.by.bot ? [] : [opened.by],
    signals: [],
    results: new Map(),
    failures: [],
    summaries: [],
    recalled: [],
    leftOut: new Set(),
    unfetched: new Map(),
    links: new Map(),
    answered: new Set(),
    // These belong to the thread, whichever room is in it.
    messages: before?.messages ?? new Map<string, Entry>(),
    lastMessageId: before?.lastMessageId,
    outbox: before?.outbox ?? [],
    live: before?.live ?? new Map<number, LivePost>(),
  };
}

/** Lines by the same voice share one copy of who that is, which would otherwise outweigh a short message. */
function addToTalk(room: Room, line: Line): void {
  const recent = room.talk.slice(-RECENT_LINES);
  if (isSaid(line))
    line.speaker = sharedCopy(
      line.speaker,
      recent.filter(isSaid).map(({ speaker }) => speaker),
    );
  if (isHeard(line)) line.author = sharedCopy(line.author, room.people);
  room.talk.push(line);
}

const sharedCopy = <T extends { name: string }>(who: T, known: T[]): T =>
  known.find((other) => other.name === who.name && isDeepStrictEqual(other, who)) ?? who;

function refute({ talk }: Room, seqs: number[]): void {
  for (const line of talk) if (isSaid(line) && seqs.includes(line.seq)) line.isRefuted = true;
}

function awaitLinks({ unfetched }: Room, seq: number, links: string[]): void {
  unfetched.set(seq, links);
  const [oldest = seq] = unfetched.keys();
  if (unfetched.size > MOST_UNFETCHED) unfetched.delete(oldest);
}

/** A line is replaced and not changed, since what was worked out from it is kept by its identity. */
function replaceLine(room: Room, index: number, line: Logged<Heard>): void {
  for (const waiting of room.unread) if (waiting.line === room.talk[index]) waiting.line = line;
  room.talk[index] = line;
  if (line.messageId) room.messages.set(line.messageId, line);
}

/** Someone who is renamed stays one person: all their lines bear the newest name. */
function followName(room: Room, person: Person, isEarlier = false): void {
  const known = room.people.find(({ id }) => id === person.id);
  if (!known || known.name === person.name) return;
  const author = isEarlier ? known : person;
  room.people = room.people.with(room.people.indexOf(known), author);
  for (const [index, line] of room.talk.entries())
    if (isHeard(line) && line.author.id === author.id && line.author.name !== author.name)
      replaceLine(room, index, { ...line, author });
}

function applyFetched(
  room: Room,
  { of, link, attachments = [], unread = [], isCode, leavesNothing }: Fetched,
): void {
  const left = room.unfetched.get(of)?.filter((each) => each !== link) ?? [];
  if (left.length > 0) room.unfetched.set(of, left);
  else room.unfetched.delete(of);
  const before = heardAt(room, of);
  if (!before) return;
  const line = { ...before };
  if (attachments.length > 0) line.attachments = [...(before.attachments ?? []), ...attachments];
  if (isCode) line.unread = [...(before.unread ?? []), ...unread];
  if (leavesNothing) line.to = "nobody";
  replaceLine(room, room.talk.lastIndexOf(before), line);
}

/** Any of its files or unsent posts may be the cause. So may its wrap-up, which can be asked for again. */
function setAside(room: Room): void {
  room.setAside = true;
  room.live.clear();
  room.unread = [];
  room.unfetched.clear();
  room.talk = room.talk.map((line) =>
    isHeard(line) && line.attachments ? withoutFiles(line, t("files.setAside")) : line,
  );
  for (const { entry } of room.outbox.slice()) dropFromOutbox(room, entry.seq);
  if (room.status === "ending") room.status = "open";
}

function applyReading(room: Room, { of, to, acted, callsOff, seq }: Logged<Read>): void {
  const { line, isEdit } = room.unread.find((unread) => unread.seq === of) ?? {};
  if (!line) return;
  room.unread = room.unread.filter((unread) => unread.seq !== of);
  if (acted) room.acted.add(line.seq);
  if (isEdit && line.to !== "nobody") return;
  line.to = to;
  if (callsOff) room.calledOff.set(line.seq, seq);
  if (reachesPersonas(to) && line.seq > room.stoppedAt) room.halted = false;
}

function startFormat(room: Room, seq: number): void {
  room.since = seq;
  if (!room.formats.includes(room.setup.format)) room.formats.push(room.setup.format);
  delete room.setAside;
  room.halted = false;
  room.signals = [];
  room.results = new Map([...room.results].filter(([, result]) => result.lasting));
}

function applySignal(room: Room, signal: Logged<Signal>): void {
  room.signals.push(signal);
  room.activeAt = signal.at;
  room.halted = STOP.is(signal);
  if (END.is(signal) && room.status === "open") {
    room.status = "ending";
    room.ending = signal;
  }
  if (REPEAT.is(signal)) Object.assign(room, withoutResults(room, signal.value));
  if (!room.halted) return;
  room.stoppedAt = signal.seq;
  for (const unposted of room.outbox.filter(({ entry }) => entry.type === "said")) {
    if (unposted.unsure) unposted.stopped = true;
    else dropFromOutbox(room, unposted.entry.seq);
  }
}
