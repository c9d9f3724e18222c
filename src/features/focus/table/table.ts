import { Problem } from "../../../base/problem.ts";
import { shorten, wordsOf } from "../../../base/wording.ts";
import { t } from "../lines.ts";
import type { Assumption } from "./numbers.ts";
import { hasClearHeadings, isLabel, looksLikeNames, mentionsIn, mostOf } from "./people.ts";
import { type Column, noHeader, readTable } from "./rows.ts";
import { packTally } from "./tally.ts";
import { type ReadTrait, type Trait, traitOf } from "./traits.ts";

const MOST_TRAITS = 24;
/** "free" may be a surname too, but then far fewer customers have the name than the plan. */
const COMMONER_THAN_A_NAME = 10;

/** All that is kept of a table. It holds no row, and no text that only one row had. */
export interface Profile {
  rows: number;
  traits: Trait[];
  /** See tally.ts. */
  tally: string;
  /** The columns that may say who people are, each by its heading or its letter. */
  personal: string[];
  /** The columns that do not tell rows apart, or that there was no space for. */
  unused: string[];
  assumed: (Assumption & { column: string })[];
  footnotes: number;
}

/** What a column holds, going by its heading; `not-a-heading` if that is itself somebody's data. */
export const COLUMN_CONTENTS = ["traits", "names", "personal", "not-a-heading"] as const;
export type ColumnContent = (typeof COLUMN_CONTENTS)[number];

/** One answer for each heading. If it rejects, nothing of the table is kept. */
export type ReadHeadings = (headings: string[]) => Promise<ColumnContent[]>;

/**
 * A column is counted only if its values, and then its heading, show no people.
 * `freeNames` are those of the names `wanted` that nobody in the table has.
 */
export async function profileTable(
  csv: string,
  readHeadings: ReadHeadings,
  wanted: string[] = [],
): Promise<{ profile: Profile; freeNames: string[] }> {
  const table = await readTable(csv);
  const filled = table.columns.filter(({ texts, heading }) => heading && texts.length > 1);
  const isClear = hasClearHeadings(filled);
  const passed = new Map<Column, ReadTrait>();
  const personal = new Set<Column>();
  for (const column of filled) {
    // A first row that may be a customer's is held to what the other rows are.
    const trait = isClear || isLabel(column.heading) ? await traitOf(column, table) : "personal";
    if (trait === "personal") personal.add(column);
    else if (trait) passed.set(column, trait);
  }
  if (passed.size === 0) throw nothingToCount();

  const asked = isClear ? filled : [...passed.keys()];
  const answers = await readHeadings(asked.map(({ heading }) => heading));
  if (mostOf(answers, (answer) => answer === "not-a-heading")) throw noHeader();
  const contents = new Map(asked.map((column, index) => [column, answers[index] ?? "not-a-heading"]));
  for (const [column, content] of contents) if (content !== "traits") personal.add(column);

  const labels = [...passed].flatMap(([column, { labels = [] }]) =>
    labels.flatMap(({ text, rows }) => wordsOf(text).map((word) => ({ column, word, rows }))),
  );
  const mentions = await mentionsIn(
    filled.filter((column) => contents.get(column) === "names" || looksLikeNames(column)),
    [...labels.map(({ word }) => word), ...wanted.map((name) => name.toLowerCase())],
  );
  for (const { column, word, rows } of labels)
    if ((mentions.get(word) ?? 0) * COMMONER_THAN_A_NAME > rows) personal.add(column);

  const counted = new Map([...passed].filter(([column]) => !personal.has(column)).slice(0, MOST_TRAITS));
  if (counted.size === 0) throw nothingToCount();
  const traits = [...counted.values()];
  const read = [...counted];
  const nameOf = (column: Column): string =>
    (contents.get(column) ?? "not-a-heading") === "not-a-heading"
      ? t("column", { letter: letterOf(table.columns.indexOf(column)) })
      : shorten(column.heading, 40);
  const profile = {
    rows: table.rows,
    traits: traits.map(({ name, kind, values }) => ({ name, kind, values })),
    tally: await packTally(table.rows, (row) =>
      read.map(([{ cells }, { bits }]) => bits[cells[row] ?? 0] ?? 0),
    ),
    footnotes: table.footnotes,
    personal: filled.filter((column) => personal.has(column)).map(nameOf),
    unused: filled.filter((column) => !personal.has(column) && !counted.has(column)).map(nameOf),
    assumed: traits.flatMap(({ name, assumed }) => (assumed ? { column: name, ...assumed } : [])),
  };
  return { profile, freeNames: wanted.filter((name) => !mentions.get(name.toLowerCase())) };
}

const nothingToCount = (): Problem => new Problem(t("nothingToCount"));

/** As a spreadsheet has it: column 27, counting from 0, is AB. */
const letterOf = (index: number): string =>
  (index < 26 ? "" : letterOf(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
