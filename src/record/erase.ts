import { literalPattern } from "../base/wording.ts";
import type { Commitment, Minutes, Quote } from "./minutes.ts";

const REDUCED =
  "Something said in this room was erased, so the record now holds only the words of the messages that remain.";

/**
 * A model read the whole room, so any of its wording may carry an erased message. All of that goes.
 * Quotes of other messages stay, and decisions and action items stay in their makers' own words.
 */
export function withoutMessages(minutes: Minutes, erased: (quote: Quote) => boolean): Minutes {
  const kept = (quotes: Quote[]): Quote[] => quotes.filter((quote) => !erased(quote));
  const inOwnWords = (commitments: Commitment[]): Commitment[] =>
    commitments.filter(({ quote }) => !erased(quote)).map((made) => ({ ...made, text: made.quote.text }));
  return {
    ...minutes,
    title: minutes.party,
    complete: false,
    caveats: [
      REDUCED,
      ...minutes.caveats.filter((caveat) => caveat !== REDUCED && !minutes.annex?.caveats?.includes(caveat)),
    ],
    takeaways: [],
    proposals: [],
    documents: [],
    closing: "",
    annex: undefined,
    decisions: inOwnWords(minutes.decisions),
    actions: inOwnWords(minutes.actions),
    disagreements: minutes.disagreements
      .map(({ sides }) => kept(sides))
      .filter((sides) => sides.length > 1)
      .map((sides) => ({ topic: sides.map(({ by }) => by).join(" / "), sides })),
    remarks: kept(minutes.remarks),
    voices: minutes.voices.map((voice) => ({ ...voice, stance: "", lines: kept(voice.lines) })),
  };
}

/** Fields that hold ids, addresses and our own words. */
const NOT_PROSE = new Set([
  "id",
  "person",
  "code",
  "link",
  "otherLinks",
  "date",
  "due",
  "language",
  "labels",
  "usage",
]);

/** Strikes each phrase out wherever it stands as whole words, in any case. */
export function withoutPhrases<T>(value: T, phrases: string[]): T {
  const text = JSON.stringify(value).toLowerCase();
  const patterns = phrases
    .map((phrase) => phrase.trim().replace(/[.!?。！？]$/, ""))
    .filter((phrase) => phrase.length > 1 && text.includes(JSON.stringify(phrase.toLowerCase()).slice(1, -1)))
    .map((phrase) => {
      const literal = literalPattern(phrase);
      return new RegExp(
        `${/^\w/.test(phrase) ? "\\b" : ""}${literal}${/\w$/.test(phrase) ? "\\b" : ""}`,
        "giu",
      );
    });
  const strike = (field: unknown): unknown => {
    if (typeof field === "string")
      return patterns.reduce((left, pattern) => left.replace(pattern, "[…]"), field);
    if (Array.isArray(field)) return field.map(strike);
    if (typeof field !== "object" || field === null) return field;
    return Object.fromEntries(
      Object.entries(field).map(([key, inner]) => [key, NOT_PROSE.has(key) ? inner : strike(inner)]),
    );
  };
  return patterns.length > 0 ? (strike(value) as T) : value;
}
