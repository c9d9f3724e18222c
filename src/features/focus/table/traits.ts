import { shorten } from "../../../base/wording.ts";
import { hasContact } from "./contacts.ts";
import { type NumberParser, numberParser } from "./numbers.ts";
import { isLabel, looksPersonal, mostOf } from "./people.ts";
import { type Column, eachText, rowCounts, sampleOf, type Table } from "./rows.ts";

/** A column reduced to a few values that many rows share. */
export interface Trait {
  name: string;
  /** A row has one of the values, or for `words`, which only rooms from 0.1.0 hold, any number. */
  kind: "category" | "number" | "words";
  values: string[];
}

export interface ReadTrait extends Trait {
  /** For each of the column's texts, a bit for each value that it has. */
  bits: Uint16Array;
  assumed?: NumberParser["assumed"];
  /** The values that are the table's own words, and the rows that hold each. */
  labels?: { text: string; rows: number }[];
}

const MOST_VALUES = 12;
const BANDS = 6;
const LONGEST_NAME = 60;
/** With fewer of its rows under a few shared labels, a column may as well hold names or notes. */
const LABELLED_SHARE = 0.6;
/** A whole number as long as a phone number. */
const LONG_NUMBER = 1e6;

/** `personal` if its values may say who people are; nothing if its rows are all alike, or only numbered. */
export async function traitOf(column: Column, table: Table): Promise<ReadTrait | "personal" | undefined> {
  const counts = rowCounts(column);
  const sample = sampleOf(column);
  const parser = numberParser(column.heading, sample, table.delimiter);
  if (parser && areIdentifiers(sample, parser)) return "personal";
  const trait = parser ? await banded(column, counts, parser) : await categorised(column, counts);
  if (!trait || trait === "personal") return trait;

  const { values, bits } = trait;
  for (const label of ["(other)", "(empty)"]) {
    const applies = (index: number): boolean =>
      label === "(empty)" ? index === 0 : index > 0 && !bits[index];
    const texts = [...counts.keys()].filter((index) => counts[index] && applies(index));
    for (const index of texts) bits[index] = 1 << values.length;
    if (texts.length > 0) values.push(label);
  }
  return values.length > 1 ? { ...trait, name: shorten(column.heading, LONGEST_NAME) } : undefined;
}

type Found = Omit<ReadTrait, "name">;

/** A band ends in real values, so phone and account numbers must not be banded. Amounts vary in length. */
function areIdentifiers(sample: string[], parser: NumberParser): boolean {
  const long = sample.map((text) => parser.read(text) ?? 0).filter((number) => number >= LONG_NUMBER);
  const areAlike = long.every(Number.isInteger) && new Set(long.map((number) => `${number}`.length)).size < 2;
  return mostOf(sample, hasContact) || (areAlike && long.length >= sample.length * 0.8);
}

async function banded(column: Column, counts: Uint32Array, parser: NumberParser): Promise<Found | undefined> {
  const numbers = new Float64Array(column.texts.length).fill(NaN);
  await eachText(column, (text, index) => (numbers[index] = parser.read(text) ?? NaN));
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
    return high === low ? parser.show(low) : `${parser.show(low)} to ${parser.show(high)}`;
  });
  const bits = Uint16Array.from(numbers, (number, index) =>
    Number.isNaN(number) || !counts[index] ? 0 : 1 << lows.findLastIndex((low) => low <= number),
  );
  return { kind: "number", values, bits, assumed: parser.assumed };
}

const valueIn = (text: string): string => text.toLowerCase().replace(/(?<=[^.])\.$/, "");

/** Only short labels that rows share are shown: a text that one row holds, or a longer one, could be anything. */
async function categorised(column: Column, counts: Uint32Array): Promise<Found | "personal"> {
  const filled = column.cells.length - (counts[0] ?? 0);
  if (column.texts.length > 300 + filled * (1 - LABELLED_SHARE)) return "personal";
  const spelt = new Map<string, { text: string; rows: number; commonest: number }>();
  await eachText(column, (text, index) => {
    const rows = counts[index] ?? 0;
    const value = spelt.get(valueIn(text)) ?? { text, rows: 0, commonest: 0 };
    if (rows > value.commonest) Object.assign(value, { text, commonest: rows });
    value.rows += rows;
    spelt.set(valueIn(text), value);
  });
  const shared = [...spelt.values()]
    .filter(({ rows }) => rows > 1)
    .sort((a, b) => b.rows - a.rows || (valueIn(a.text) < valueIn(b.text) ? -1 : 1))
    .slice(0, MOST_VALUES);
  const labels = shared.filter(({ text }) => isLabel(text));
  const labelled = labels.reduce((sum, { rows }) => sum + rows, 0);
  if (shared.some(({ text }) => looksPersonal(text)) || !(labelled / filled >= LABELLED_SHARE))
    return "personal";

  const values = labels.map(({ text }) => valueIn(text));
  const bitOf = new Map(values.map((value, index) => [value, 1 << index]));
  const bits = Uint16Array.from(column.texts, (text) => bitOf.get(valueIn(text)) ?? 0);
  return { kind: "category", values, labels, bits };
}
