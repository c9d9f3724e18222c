import { setImmediate as letOthersRun } from "node:timers/promises";
import { promisify } from "node:util";
import { deflate, inflate } from "node:zlib";

/** For each trait, a bit for each value that a row has. */
export type Pattern = Uint16Array;

/** A table reduced to counts: each pattern that occurs, and how many rows have it. */
export type Tally = { pattern: Pattern; rows: number }[];

const BATCH = 10_000;

/** Patterns are sorted, so that not even the order of the rows is kept. */
export async function packTally(rows: number, patternOf: (row: number) => number[]): Promise<string> {
  const counts = new Map<string, number>();
  for (let row = 0; row < rows; row++) {
    const key = String.fromCharCode(...patternOf(row));
    counts.set(key, (counts.get(key) ?? 0) + 1);
    if (row % BATCH === 0) await letOthersRun();
  }
  const records = [...counts.keys()].sort().map((key) => {
    const count = counts.get(key) ?? 0;
    return key + String.fromCharCode(count >> 15, count & 0x7fff);
  });
  return (await promisify(deflate)(Buffer.from(records.join(""), "utf16le"), { level: 3 })).toString(
    "base64",
  );
}

export async function unpackTally(packed: string, traits: number): Promise<Tally> {
  const numbers = new Uint16Array(
    new Uint8Array(await promisify(inflate)(Buffer.from(packed, "base64"))).buffer,
  );
  return Array.from({ length: numbers.length / (traits + 2) }, (_, index) => {
    const end = index * (traits + 2) + traits;
    const rows = ((numbers[end] ?? 0) << 15) + (numbers[end + 1] ?? 0);
    return { pattern: numbers.subarray(end - traits, end), rows };
  });
}

export const rowsIn = (tally: Tally): number => tally.reduce((sum, { rows }) => sum + rows, 0);

/** How many rows have each of a trait's values. */
export function countValues(tally: Tally, trait: number, values: number): number[] {
  const counts = Array.from({ length: values }, () => 0);
  for (const { pattern, rows } of tally) {
    for (let bits = pattern[trait] ?? 0; bits !== 0; bits &= bits - 1) {
      const value = 31 - Math.clz32(bits & -bits);
      counts[value] = (counts[value] ?? 0) + rows;
    }
  }
  return counts;
}
