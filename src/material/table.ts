import { Problem } from "../base/problem.ts";
import { shorten, wordsOf } from "../base/wording.ts";
import { personalKind } from "./table-people.ts";
import { type Column, readTable } from "./table-rows.ts";
import { packTally } from "./table-tally.ts";
import { eachText, type Names, type ReadTrait, sampleOf, type Trait, traitOf } from "./table-traits.ts";

const MOST_TRAITS = 24;

/** All that is kept of a table. It holds no row, and no text that only one row had. */
export interface Profile {
  rows: number;
  traits: Trait[];
  /** See table-tally.ts. */
  tally: string;
  /** The headings of columns that say who people are. */
  personal: string[];
  /** The headings of columns that do not tell rows apart, or that there was no space for. */
  unused: string[];
  assumed: string[];
  footnotes: number;
}

/** `names` is for checks that are made at once: it must not be kept. */
export async function profileTable(csv: string): Promise<{ profile: Profile; names: Names }> {
  const table = await readTable(csv);
  const names: Names = new Set();
  const personal: Column[] = [];
  const filled = table.columns.filter(({ texts, heading }) => heading && texts.length > 1);
  for (const column of filled) {
    const kind = personalKind(column.heading, sampleOf(column), table.rows);
    if (kind) personal.push(column);
    if (kind !== "name") continue;
    await eachText(column, (text) => {
      const words = wordsOf(text).slice(0, 4);
      for (const name of [...words, `${words[0]} ${words.at(-1)}`]) names.add(name);
    });
  }

  const read: (ReadTrait & Column)[] = [];
  const unused: Column[] = [];
  for (const column of filled.filter((one) => !personal.includes(one))) {
    const trait = read.length < MOST_TRAITS ? await traitOf(column, table, names) : undefined;
    if (trait) read.push({ ...column, ...trait });
    else unused.push(column);
  }
  if (read.length === 0) {
    throw new Problem(
      "No column tells its rows apart, other than names and contact details: add some, such as goal, budget or plan.",
    );
  }
  const headings = (columns: Column[]): string[] => columns.map(({ heading }) => shorten(heading, 40));
  const profile = {
    rows: table.rows,
    traits: read.map(({ name, kind, values }) => ({ name, kind, values })),
    tally: await packTally(table.rows, (row) => read.map(({ bits, cells }) => bits[cells[row] ?? 0] ?? 0)),
    footnotes: table.footnotes,
    personal: headings(personal),
    unused: headings(unused),
    assumed: read.flatMap(({ name, assumed }) => (assumed ? `${name}: ${assumed}` : [])),
  };
  return { profile, names };
}
