import { ENGLISH } from "../../base/catalogue.ts";
import { foldName, namesOfPeople } from "../../base/names.ts";
import type { Person, Place } from "../../base/place.ts";
import type { Attachment, Entry, Heard, Logged, Notice, Opened, Recalled, Result } from "./entry.ts";
import type { Said, Setup, Signal, Summary, WithoutValue } from "./entry.ts";
import type { Ending } from "./signals.ts";

export type Line = Logged<Heard | Said | Notice>;

/** A line that waits for the host's reading, which the entry `seq` called for. */
export interface Unread {
  line: Logged<Heard>;
  seq: number;
  isEdit?: boolean;
}

export const readingKey = ({ seq }: Unread): string => `reading:${seq}`;

/** What a room's log amounts to. Only `fold.ts` writes to it. */
export interface Room {
  /** The log's name in the store: `room:` and the thread's path. */
  key: string;
  place: Place;
  opened: Logged<Opened>;
  setup: Setup;
  /** The codes of the personas that name no model, each in a place that it keeps while it stays. */
  seats: (string | undefined)[];
  /** The newest entry's number and time. */
  seq: number;
  at: number;
  /** The entry with which the present format started. */
  since: number;
  /** Each party that has had the room, from which entry on. */
  parties: { since: number; id: string; memory: boolean }[];
  /** Each format that the room has had, the present one included. */
  formats: string[];
  status: "open" | "ending" | "ended";
  /** The `end` signal of the wrap-up that is under way or was last. */
  ending?: WithoutValue<Signal> & { value: Ending };
  /** The newest `stop`, or 0. */
  stoppedAt: number;
  /** The newest edit or erasure, or 0. */
  revisedAt: number;
  /** The entries that it changed. */
  revised: number[];
  /** The words that this erasure is after may still stand. */
  isHalfRevised?: true;
  /** Someone said `stop`, and nobody has asked for more since. */
  halted: boolean;
  /** It kept killing the process, so nothing runs in it until it is ended or started afresh. */
  setAside?: boolean;
  /** When something was last said or done here, other bots aside. */
  activeAt: number;
  /** All that personas hear, in order. A turn that was stopped before it was posted is not in it. */
  talk: Line[];
  /**
   * `talk`, `messages` and `links` lack most of what a summary stands for: so many `lines`, up to this entry and time.
   * Only `readRecent` gives such a room.
   */
  abridged?: { upTo: number; at: number; lines: number };
  unread: Unread[];
  /** For each line whose reading called off the voices that had begun on it, that reading's entry. */
  calledOff: Map<number, number>;
  /** The lines that were read as a command. */
  acted: Set<number>;
  people: Person[];
  /** Those since the present format started. */
  signals: WithoutValue<Signal>[];
  results: Map<string, WithoutValue<Result>>;
  /** The results that failed with someone to name. */
  failures: WithoutValue<Result>[];
  summaries: Logged<Summary>[];
  recalled: Logged<Recalled>[];
  /** `seq/name` of each attachment that prompts leave out. */
  leftOut: Set<string>;
  /** The links that have yet to be read, by the number of their message. */
  unfetched: Map<number, string[]>;
  /** The address of each of our posts, by the entry's number. */
  links: Map<number, string>;
  /** The entry behind each of the platform's message ids. */
  messages: Map<string, Entry>;
  /** The ids of the messages that the host has answered with a line of its own. */
  answered: Set<string>;
  /** The newest message known to be in the thread. */
  lastMessageId?: string;
  outbox: Unposted[];
  /** The posts that are kept up to date, by the entry's number. */
  live: Map<number, LivePost>;
}

export interface LivePost {
  entry: Logged<Notice>;
  messageId: string;
  /** The digest of what it shows, if it has been updated; empty while that is not known. */
  shown?: string;
}

export interface Unposted {
  entry: Logged<Said | Notice>;
  /** The next part to send. */
  part: number;
  /** That part was sent with no answer, so it may have arrived. */
  unsure: boolean;
  /** The newest message in the thread before that attempt. */
  after?: string;
  /** A `stop` came while the part was on its way: send nothing further. */
  stopped?: boolean;
}

/** When nobody said `end`, an empty room leaves no record, and nor does a talk with a persona who was just called. */
export const unaskedEnding = ({ opened, parties, talk }: Room): Ending =>
  talk.length === 0 || (["mention", "guest"].includes(opened.origin) && parties.length === 1)
    ? "silent"
    : "full";

/** How far back ordinary talk looks for who has spoken. An abridged room has at least these. */
export const RECENT_LINES = 100;

export const isHeard = (line: Line): line is Logged<Heard> => line.type === "heard";
export const isSaid = (line: Line): line is Logged<Said> => line.type === "said";

export const isRefuted = (line: Line): boolean => isSaid(line) && line.isRefuted === true;

export const authorOf = (line: Line): string =>
  line.type === "heard" ? line.author.name : line.type === "said" ? line.speaker.name : HOST_NAME;

export const HOST_NAME = "Party";

/** Whether a persona of this name could be taken for one of these people, or for the host. */
export const isImpostor = (name: string, people: { name: string }[]): boolean =>
  [HOST_NAME, "Partyline", ...namesOfPeople(people)].some((taken) => foldName(taken) === foldName(name));

/** The talk after the entry `seq`, found from the end so that a long room costs no more. */
export const talkAfter = (room: Room, seq: number): Line[] =>
  room.talk.slice(room.talk.findLastIndex((line) => line.seq <= seq) + 1);

/** The summary that a prompt up to the entry `upTo` holds. */
export const summaryAt = (room: Room, upTo: number): Logged<Summary> | undefined =>
  room.summaries.findLast(({ seq }) => seq <= upTo);

/** The first thing that a person asked the room. It is a message like any other, and can be deleted. */
export const topicLine = (room: Room): Logged<Heard> | undefined =>
  room.talk.find((line): line is Logged<Heard> => isHeard(line) && !line.earlier && line.to !== "nobody");

export function topicOf(room: Room): string {
  const line = topicLine(room);
  return line?.text || (line?.attachments?.[0]?.name ?? "");
}

export const heardAt = (room: Room, seq: number): Logged<Heard> | undefined =>
  room.talk.findLast((line): line is Logged<Heard> => line.seq === seq && isHeard(line));

export const heardAfter = (room: Room, seq: number): Logged<Heard>[] => talkAfter(room, seq).filter(isHeard);

/** A message's files, without those that prompts go without. */
export const filesIn = (room: Room, { seq, attachments = [] }: Logged<Heard>): Attachment[] =>
  attachments.filter(({ name }) => !room.leftOut.has(`${seq}/${name}`));

/** Whether a format's post is still updated. It is not, once words that it was made from are erased. */
export const isKeptUpToDate = (room: Room, name: string): boolean =>
  [...room.live.values()].some(({ entry: { live } }) => live?.kind === "format" && live.name === name);

export const languageOfRoom = ({ setup }: Room): string => setup.hostLanguage ?? ENGLISH;

/** What a room would hold if the steps with these keys had not run. */
export const withoutResults = (room: Room, keys: string[]): Pick<Room, "results" | "failures"> => ({
  results: new Map([...room.results].filter(([key]) => !keys.includes(key))),
  failures: room.failures.filter(({ key }) => !keys.includes(key)),
});
