import type { Person, Place } from "../base/place.ts";
import { isHeard, type Line, type Room } from "../core/log/room.ts";

export const MEMORY_LENGTH = 2_000;

export interface NewMemory {
  /** Ours are `fact`, `decision`, `action`, `walk-on` and a party's four; an imported file may bring others. */
  type: string;
  text: string;
  /** Whose it is, by name. */
  by?: string;
  /** The party that keeps it. Without one it is the channel's own, and every party reads it. */
  party?: string;
  link?: string;
  /** The message in which a person asked for it to be remembered: it is erased with that. */
  messageId?: string;
  /** The thread that it was asked for in, or that its message would start. */
  thread?: string;
  /** Ids of the people it came from or is about: it is erased with any of them. */
  people?: string[];
  /** The lines it was made from, and when the first was said: it is erased with any of them. */
  source?: { room: string; seqs: number[]; at: number; messages?: string[] };
  /** A person confirmed it by a button or a command, so no reading of the talk can drop it. */
  confirmed?: boolean;
  /** The host noted it when it was made, and no record holds a copy. */
  noted?: {
    /** The id of the person who made it. */
    person: string;
    /** When the room opened that it was made in. */
    opened?: number;
    /** Their message, if it was read from plain words. */
    said?: string;
    /** The words that gave its owner and its date, by which an edit shows whether it changed those. */
    who?: string;
    when?: string;
  };
  /** The id of an earlier commitment, which does not stand while this one is kept. */
  replaces?: number;
  /** An action item's owner, with an id where the name is that of a person in the room. */
  owner?: Pick<Person, "name"> & Partial<Pick<Person, "id">>;
  /** An action item's date, as `2027-01-31`. */
  due?: string;
  /** When to remind of it, if its date came with a time of day. */
  remindAt?: number;
  done?: boolean;
}

export interface Remembered extends NewMemory {
  /** Counts up from 1 in each channel and is never used again. */
  id: number;
  at: number;
}

export const linkTo = (room: Room, line: Line): string | undefined =>
  room.links.get(line.seq) ?? (isHeard(line) ? line.link : undefined);

/** Ties an entry to the lines that it was made from. It links to the first. */
export function madeFrom(room: Room, lines: Line[]): Pick<NewMemory, "link" | "people" | "source"> {
  const [first] = lines;
  if (!first) return { link: room.opened.link };
  return {
    link: linkTo(room, first) ?? room.opened.link,
    people: [...new Set(lines.filter(isHeard).map((line) => line.author.id))],
    source: {
      room: room.key,
      seqs: lines.map((line) => line.seq),
      at: Math.min(...lines.map((line) => line.at)),
      messages: lines.filter(isHeard).flatMap(({ messageId }) => messageId ?? []),
    },
  };
}

export const isCommitment = ({ type, party }: NewMemory): boolean =>
  party === undefined && (type === "decision" || type === "action");

/** Ties an entry to the message in which a person asked for it, or else to the thread that their command was in. */
export const askedIn = (
  message?: { id: string; place: Place },
  place?: Place,
): Pick<NewMemory, "messageId" | "thread"> =>
  message ? { messageId: message.id, thread: message.place.thread ?? message.id } : { thread: place?.thread };

/** Without what is done, or what a later entry has replaced. */
export function standing(entries: Remembered[]): Remembered[] {
  const replaced = new Set(entries.map(({ replaces }) => replaces));
  return entries.filter(({ id, done }) => !done && !replaced.has(id));
}
