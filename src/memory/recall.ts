import { foldName } from "../base/names.ts";
import { estimateTokens, shorten, wordsOf } from "../base/wording.ts";
import { dayOf, type Remembered } from "./remembered.ts";

const BRIEF_TOKENS = 600;
const LINE_LENGTH = 500;
const QUERY_STEMS = 30;
const RELEVANT_ENTRIES = 5;

export function briefLine({ type, by, text, owner, due, at }: Remembered): string {
  const notes = [type, dayOf(at), by && `by ${by}`, owner && `owner ${owner.name}`, due && `due ${due}`];
  return `- (${notes.filter(Boolean).join(", ")}) ${shorten(text, LINE_LENGTH)}`;
}

/** What a room on `topic` should know, within the brief's size. Takes and returns entries oldest first. */
export function recall(entries: Remembered[], topic: string): Remembered[] {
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
  const relevant = matches(newestFirst, topic).slice(0, RELEVANT_ENTRIES);
  // An old entry comes only behind the later one that may overrule it.
  takeUpTo(
    0.5,
    relevant.flatMap(({ entry }) => [...sequelOf(entry, newestFirst), entry]),
  );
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
function sequelOf(entry: Remembered, newestFirst: Remembered[]): Remembered[] {
  const alike = matches(newestFirst, entry.text);
  const own = alike[0]?.score ?? 0;
  const sequel = alike.find((match) => match.entry.id > entry.id && match.score >= own / 3);
  return sequel ? [sequel.entry] : [];
}

/** Best first, and newest first among equals. A rare word counts for more than a common one. */
function matches(newestFirst: Remembered[], text: string): { entry: Remembered; score: number }[] {
  const scored = newestFirst.map((entry) => ({ entry, words: searchable(entry), score: 0 }));
  const stems = new Set(wordsOf(text.slice(0, 2000)).map((word) => ` ${foldName(word).slice(0, 5)}`));
  for (const stem of [...stems].slice(0, QUERY_STEMS)) {
    const hits = scored.filter(({ words }) => words.includes(stem));
    for (const hit of hits) hit.score += Math.log(1 + scored.length / hits.length);
  }
  return scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
}

const searchables = new WeakMap<Remembered, string>();

function searchable(entry: Remembered): string {
  const words = searchables.get(entry) ?? ` ${wordsOf(entry.text).map(foldName).join(" ")}`;
  searchables.set(entry, words);
  return words;
}
