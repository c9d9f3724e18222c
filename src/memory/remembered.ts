import type { Person } from "../base/place.ts";
import { isHeard, type Line, type Room } from "../log/room.ts";
import type { Store } from "../store/store.ts";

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
  /** Ids of the people it came from or is about: it is erased with any of them. */
  people?: string[];
  /** The lines it was made from, and when the first was said: it is erased with any of them. */
  source?: { room: string; seqs: number[]; at: number };
  /** An action item's owner, with an id where the name is that of a person in the room. */
  owner?: Pick<Person, "name"> & Partial<Pick<Person, "id">>;
  /** An action item's date, as `2027-01-31`. */
  due?: string;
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
    },
  };
}

/** Numbers start again once a transcript has expired: a source from before this time is of an earlier log. */
export async function logBegan(store: Store, room: Room): Promise<number> {
  const [first] = await store.lists.read<{ at: number }>(room.key, { upTo: 1 });
  return first?.value.at ?? 0;
}
