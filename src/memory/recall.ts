import { dayOf } from "../base/time.ts";
import { estimateTokens, shorten } from "../base/wording.ts";
import type { Remembered } from "./remembered.ts";
import type { WordIndex } from "./word-index.ts";

const BRIEF_TOKENS = 600;
const LINE_LENGTH = 500;
const RELEVANT_ENTRIES = 5;
const LATEST_DECISIONS = 3;
/** "What did we agree too fast?" shares no word with what was agreed. */
const ASKS_FOR_DECISIONS = /\b(?:what|which)\b[^.?\n]{0,40}\b(?:agree|decid|decision)/i;

export function briefLine({ type, by, text, owner, due, at }: Remembered): string {
  const notes = [type, dayOf(at), by && `by ${by}`, owner && `owner ${owner.name}`, due && `due ${due}`];
  return `- (${notes.filter(Boolean).join(", ")}) ${shorten(text, LINE_LENGTH)}`;
}

/** What a room on `topic` should know, within the brief's size. Takes and returns entries oldest first. */
export function recall(entries: Remembered[], topic: string, index: WordIndex): Remembered[] {
  const chosen = new Set<Remembered>();
  let tokens = 0;
  const takeUpTo = (share: number, candidates: Remembered[]): void => {
    for (const entry of candidates) {
      if (chosen.has(entry)) continue;
      const cost = estimateTokens(briefLine(entry));
      if (tokens + cost > BRIEF_TOKENS * share && chosen.size > 0) return;
      chosen.add(entry);
      tokens += cost;
    }
  };

  const newestFirst = entries.toReversed();
  const relevant = best(RELEVANT_ENTRIES, newestFirst, index.likenessTo(topic));
  const decisions = newestFirst.filter(({ type }) => type === "decision");
  if (ASKS_FOR_DECISIONS.test(topic)) takeUpTo(0.8, decisions);
  // An old entry comes only behind the later one that may overrule it.
  takeUpTo(
    0.5,
    relevant.flatMap((entry) => [...sequelOf(entry, newestFirst, index), entry]),
  );
  takeUpTo(0.55, decisions.slice(0, LATEST_DECISIONS));
  takeUpTo(
    0.65,
    newestFirst.filter(({ type }) => type === "action"),
  );
  takeUpTo(
    0.85,
    newestFirst.filter(({ party }) => party === undefined),
  );
  takeUpTo(1, newestFirst);
  return [...chosen].sort((a, b) => a.id - b.id);
}

/** The later entry that is most like this one, if it shares a good part of its wording. */
function sequelOf(entry: Remembered, newestFirst: Remembered[], index: WordIndex): Remembered[] {
  const likeness = index.likenessTo(entry.text);
  const [closest] = best(1, newestFirst, (other) => (other.id > entry.id ? likeness(other) : 0));
  return closest && likeness(closest) >= likeness(entry) / 3 ? [closest] : [];
}

/** The `count` entries that score highest, and above nothing, in one pass. A tie goes to the first. */
function best(count: number, entries: Remembered[], scoreOf: (entry: Remembered) => number): Remembered[] {
  const leaders: Remembered[] = [];
  let toBeat = 0;
  for (const entry of entries) {
    if (scoreOf(entry) <= toBeat) continue;
    leaders.push(entry);
    leaders.sort((a, b) => scoreOf(b) - scoreOf(a)).splice(count);
    const last = leaders[count - 1];
    if (last) toBeat = scoreOf(last);
  }
  return leaders;
}
