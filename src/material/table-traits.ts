import { setImmediate as letOthersRun } from "node:timers/promises";
import { shorten, wordsOf } from "../base/wording.ts";
import { type NumberReading, numberReading } from "./table-numbers.ts";
import { hasContact, withoutContacts } from "./table-people.ts";
import type { Column, Table } from "./table-rows.ts";

/** A column boiled down to a few values that many rows share. */
export interface Trait {
  name: string;
  /** A row has one of the values, or for `words` any number of them. */
  kind: "category" | "number" | "words";
  values: string[];
}

export interface ReadTrait extends Trait {
  /** For each of the column's texts, a bit for each value that it has. */
  bits: Uint16Array;
  assumed?: string;
}

/** The table's names in lower case, whole and word by word. */
export type Names = Set<string>;

const MOST_VALUES = 12;
const BANDS = 6;
const LONGEST_VALUE = 60;
const SAMPLE = 300;
const FILLER = new Set(
  "the and for with that this they them their there our your you are was were have has had not but too very just from into about would could should when what which while than then also can its all any some more much been being does did get got out who how why because said says".split(
    " ",
  ),
);

/** Texts from all through the column, since a sorted file's first rows are alike. */
export const sampleOf = ({ texts }: Column): string[] =>
  texts.filter((_, index) => index > 0 && (index - 1) % Math.ceil(texts.length / SAMPLE) === 0);

/** Visits each text, and lets other rooms go on meanwhile. */
export async function eachText(column: Column, visit: (text: string, index: number) => void): Promise<void> {
  let characters = 0;
  for (const [index, text] of column.texts.entries()) {
    if (index > 0) visit(text, index);
    characters += text.length + 20;
    if (characters > 300_000) characters = await letOthersRun(0);
  }
}

/** Nothing if the column's rows are all alike, or all different. */
export async function traitOf(column: Column, table: Table, names: Names): Promise<ReadTrait | undefined> {
  const counts = new Uint32Array(column.texts.length);
  for (const cell of column.cells) counts[cell] = (counts[cell] ?? 0) + 1;
  const sample = sampleOf(column);
  const reading = numberReading(column.heading, sample, table.delimiter);
  const isProse = sample.filter((text) => wordsOf(text).length > 1).length > sample.length / 2;
  const trait = reading
    ? await banded(column, counts, reading)
    : ((await categorised(column, counts, names, isProse)) ??
      (isProse ? await byWords(column, counts, names) : undefined));
  if (!trait || trait.values.length === 0) return undefined;

  const { values, bits } = trait;
  const rest = [...(trait.kind === "words" ? [] : ["(other)"]), "(empty)"];
  for (const label of rest) {
    const applies = (index: number): boolean =>
      label === "(empty)" ? index === 0 : index > 0 && !bits[index];
    const texts = [...counts.keys()].filter((index) => counts[index] && applies(index));
    for (const index of texts) bits[index] = 1 << values.length;
    if (texts.length > 0) values.push(label);
  }
  return values.length > 1 ? { ...trait, name: shorten(column.heading, LONGEST_VALUE) } : undefined;
}

type Found = Omit<ReadTrait, "name">;

const commonest = (rows: Map<string, number>, least: number): [string, number][] =>
  [...rows].filter(([, count]) => count >= least).sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1));

async function banded(
  column: Column,
  counts: Uint32Array,
  reading: NumberReading,
): Promise<Found | undefined> {
  const numbers = new Float64Array(column.texts.length).fill(NaN);
  await eachText(column, (text, index) => (numbers[index] = reading.read(text) ?? NaN));
  const sorted = Float64Array.from(column.cells, (cell) => numbers[cell] ?? NaN)
    .filter((number) => !Number.isNaN(number))
    .sort();
  const different = sorted.filter((number, index) => number !== sorted[index - 1]);
  const isRowNumber = sorted.length > 5 && sorted.every((number, index) => number - index === sorted[0]);
  if (isRowNumber) return undefined;

  const quantile = (band: number): number => sorted[Math.floor((band * sorted.length) / BANDS)] ?? 0;
  const lows = [
    ...(different.length <= 11
      ? different
      : new Set(Array.from({ length: BANDS }, (_, band) => quantile(band)))),
  ];
  // Where most rows hold one number, such as 0, that number is a band of its own.
  if (lows.length < 3) lows.push(...different.filter((number) => number > (lows.at(-1) ?? 0)).slice(0, 1));
  const values = lows.map((low, band) => {
    const high = different.findLast((number) => number < (lows[band + 1] ?? Infinity)) ?? low;
    return high === low ? reading.show(low) : `${reading.show(low)} to ${reading.show(high)}`;
  });
  const bits = Uint16Array.from(numbers, (number, index) =>
    Number.isNaN(number) || !counts[index] ? 0 : 1 << lows.findLastIndex((low) => low <= number),
  );
  return { kind: "number", values, bits, assumed: reading.assumed };
}

function namesSomeone(text: string, names: Names): boolean {
  const words = wordsOf(text);
  return hasContact(text) || words.some((word, index) => names.has(`${word} ${words[index + 1]}`));
}

const valueIn = (text: string): string => text.toLowerCase().replace(/(?<=[^.])\.$/, "");

/** A text that only one row holds could be anything, so it is never shown. */
async function categorised(
  column: Column,
  counts: Uint32Array,
  names: Names,
  isProse: boolean,
): Promise<Found | undefined> {
  const filled = column.cells.length - (counts[0] ?? 0);
  if (column.texts.length > Math.max(SAMPLE, filled * 0.7)) return undefined;
  const rows = new Map<string, number>();
  await eachText(column, (text, index) => {
    const value = valueIn(text);
    rows.set(value, (rows.get(value) ?? 0) + (counts[index] ?? 0));
  });
  const shown = commonest(rows, 2)
    .slice(0, MOST_VALUES)
    .filter(([value]) => !namesSomeone(value, names));
  const share = shown.reduce((sum, [, count]) => sum + count, 0) / filled;
  if (!(share >= (isProse ? 0.6 : 0.3))) return undefined;
  const values = shown.map(([value]) => value);
  const bitOf = new Map(values.map((value, index) => [value, 1 << index]));
  return {
    kind: "category",
    values: values.map((value) => shorten(value, LONGEST_VALUE)),
    bits: Uint16Array.from(column.texts, (text) => bitOf.get(valueIn(text)) ?? 0),
  };
}

/** Free text counts by its commonest words. One with a capital in mid-sentence may be a name, and is passed over. */
async function byWords(column: Column, counts: Uint32Array, names: Names): Promise<Found> {
  const wordsIn = (text: string): Set<string> =>
    new Set(wordsOf(withoutContacts(text, " ").replace(/(?<=[^.!?;,|] )\p{Lu}\p{Ll}+/gu, "")));
  const rows = new Map<string, number>();
  await eachText(column, (text, index) => {
    for (const word of wordsIn(text))
      if (!/\d/.test(word)) rows.set(word, (rows.get(word) ?? 0) + (counts[index] ?? 0));
  });
  const total = column.cells.length;
  const values = commonest(rows, 3)
    .filter(([word, count]) => count < total && !FILLER.has(word) && !/^[a-z]{1,2}$/.test(word))
    // "price" is a surname too, but no one customer is written of so often.
    .filter(([word, count]) => !names.has(word) || count > Math.max(20, total / 20))
    .slice(0, MOST_VALUES)
    .map(([word]) => word);
  const bits = new Uint16Array(column.texts.length);
  await eachText(column, (text, index) => {
    const words = wordsIn(text);
    bits[index] = values.reduce((sum, word, bit) => (words.has(word) ? sum | (1 << bit) : sum), 0);
  });
  return { kind: "words", values, bits };
}
