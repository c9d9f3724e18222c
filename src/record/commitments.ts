import { likeness } from "../base/likeness.ts";
import { lastByKey } from "../base/lists.ts";
import type { Room } from "../core/log/room.ts";
import type { Memory } from "../memory/memory.ts";
import { isCommitment, madeFrom, type NewMemory, type Remembered, standing } from "../memory/remembered.ts";
import { t } from "./lines.ts";
import type { Commitment, Findings } from "./minutes.ts";

// A record's decisions and action items are in the channel's memory too, and the two must agree.

export type Commitments = Pick<Findings, "decisions" | "actions">;

/** Something that the channel no longer keeps. Its words may have been erased, so they are not here. */
export interface Lost {
  type: string;
  /** Names so many of its type, if it is neither a decision nor an action item. */
  counted?: (count: number) => string;
}

export const KINDS = [
  ["decision", "decisions"],
  ["action", "actions"],
] as const;

export const isFromRecord = (entry: Remembered): boolean =>
  isCommitment(entry) && entry.source !== undefined && !entry.confirmed;

/** How many went of each type, such as "2 decisions". */
export const countLost = (lost: Lost[]): string[] =>
  lastByKey(lost, ({ type }) => type).map(({ type, counted }) => {
    const count = lost.filter((each) => each.type === type).length;
    return counted?.(count) ?? t(type === "action" ? "actions" : "decisions", { count });
  });

/** Finds a room's memory entries in its record: by their message, and among those of one message by their words. */
export function pairUp(
  entries: Remembered[],
  record: Commitments,
  openedAt: number,
): Map<Remembered, Commitment> {
  const pairs = new Map<Remembered, Commitment>();
  const candidates = KINDS.flatMap(([kind, list]) =>
    entries
      .filter((entry) => isFromRecord(entry) && entry.type === kind && (entry.source?.at ?? 0) >= openedAt)
      .flatMap((entry) =>
        record[list]
          .filter(({ quote }) => quote.seq === entry.source?.seqs[0])
          .map((made) => ({ entry, made, fit: likeness(entry.text, made.text) })),
      ),
  );
  const taken = new Set<Commitment>();
  for (const { entry, made } of candidates.sort((a, b) => b.fit - a.fit)) {
    if (pairs.has(entry) || taken.has(made)) continue;
    pairs.set(entry, made);
    taken.add(made);
  }
  return pairs;
}

/**
 * Makes the channel remember what the record lists, and nothing of this room's that it does not. An entry keeps its
 * id and its state. Resolves to the record's lists without what people have had forgotten.
 */
export async function rememberCommitments(
  memory: Memory,
  room: Room,
  record: Commitments,
): Promise<Commitments> {
  const known = (await memory.list(room.place)).filter(
    (entry) => isFromRecord(entry) && entry.source?.room === room.key && entry.source.at >= room.opened.at,
  );
  const pairs = pairUp(known, record, room.opened.at);
  const paired = new Set(pairs.values());
  const entryOf = (type: string, { text, owner, due, quote, sources }: Commitment): NewMemory => {
    const lines = sources.flatMap((seq) => room.talk.find((line) => line.seq === seq) ?? []);
    return { type, text, by: quote.by, owner, due, ...madeFrom(room, lines) };
  };
  const changes = known.flatMap((entry): [number, Remembered | undefined][] => {
    const made = pairs.get(entry);
    return made || !entry.done ? [[entry.id, made && { ...entry, ...entryOf(entry.type, made) }]] : [];
  });
  await memory.replace(room.place, new Map(changes));

  const left: Commitments = { decisions: [], actions: [] };
  const fresh: NewMemory[] = [];
  for (const [kind, list] of KINDS) {
    for (const made of record[list]) {
      if (!paired.has(made) && (await memory.wasForgotten(entryOf(kind, made)))) continue;
      // What was noted while memory was off has no line in the talk, and is never learned.
      if (!paired.has(made) && entryOf(kind, made).source) fresh.push(entryOf(kind, made));
      left[list].push(made);
    }
  }
  await memory.add(room.place, fresh);
  return left;
}

/** Drops noted commitments that people took back, with those that they had replaced. Work that is done stays. */
export async function dropOverruled(
  memory: Memory,
  { place }: Room,
  overruled: Remembered[],
): Promise<Remembered[]> {
  if (overruled.length === 0) return [];
  const entries = await memory.list(place);
  const going = standing(entries).filter(({ id }) => overruled.some((entry) => entry.id === id));
  const ids = new Set<number | undefined>(going.map(({ id }) => id));
  for (const { id, replaces } of entries.toReversed()) if (ids.has(id)) ids.add(replaces);
  await memory.replace(
    place,
    new Map(entries.filter(({ id }) => ids.has(id)).map(({ id }) => [id, undefined])),
  );
  return going;
}

/**
 * A later reading's commitments, with those of an earlier one that it passed over though nothing can have
 * cancelled them. `lost` has the earlier ones that it does drop.
 */
export function carryOver(
  earlier: Commitments,
  later: Commitments,
  mayBeCancelled: (made: Commitment) => boolean,
): { kept: Commitments; lost: (Lost & Commitment)[] } {
  const kept: Commitments = { decisions: [], actions: [] };
  const lost: (Lost & Commitment)[] = [];
  for (const [type, list] of KINDS) {
    const countFrom = (all: Commitment[], { quote }: Commitment): number =>
      all.filter((other) => other.quote.seq === quote.seq).length;
    const isPassedOver = (made: Commitment): boolean =>
      countFrom(later[list], made) < countFrom(earlier[list], made);
    const carried = earlier[list].filter((made) => isPassedOver(made) && !mayBeCancelled(made));
    kept[list] = [...carried, ...later[list].filter((made) => countFrom(carried, made) === 0)];
    for (const made of earlier[list]) if (countFrom(kept[list], made) === 0) lost.push({ ...made, type });
  }
  return { kept, lost };
}
