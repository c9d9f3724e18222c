import { Readable } from "node:stream";
import { setImmediate as letOthersRun } from "node:timers/promises";
import Papa from "papaparse";
import { Problem } from "../../../base/problem.ts";
import { t } from "../lines.ts";
import { hasContact } from "./contacts.ts";

export const MOST_ROWS = 200_000;
export const MOST_COLUMNS = 200;
const SLICE = 256 * 1024;
const PREVIEW_ROWS = 40;
const PROBE_ROWS = 5_000;
const LONGEST_CELL = 1_000;
const SAMPLE = 300;

/** A row holds the number of its text, so that a repeated text is kept once. Number 0 is the empty cell. */
export interface Column {
  heading: string;
  texts: string[];
  cells: Uint32Array;
}

export interface Table {
  rows: number;
  columns: Column[];
  delimiter: string;
  /** How many rows were taken for totals or notes. */
  footnotes: number;
}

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

/** How many rows hold each of a column's texts. */
export function rowCounts({ texts, cells }: Column): Uint32Array {
  const counts = new Uint32Array(texts.length);
  for (const cell of cells) counts[cell] = (counts[cell] ?? 0) + 1;
  return counts;
}

export const tooManyRows = (): Problem => new Problem(t("tooManyRows", { most: MOST_ROWS }));
export const tooManyColumns = (): Problem => new Problem(t("tooManyColumns", { most: MOST_COLUMNS }));

const EMPTY = /^(?:[-–—?]|#?n\/a|null|nan)$/i;
const TOTAL = /^(?:grand |sub-?)?(?:totals?|sum|summe|gesamt)\b/i;
const SUBTOTAL = /(?:^| )(?:sub-?)?(?:totals?|sum|summe|gesamt):?$/i;

/** A row of totals has one label among its figures, where a customer such as "Total Fitness" has more. */
function labelOfFigures(row: string[]): string {
  const [label = "", ...more] = row.filter(
    (cell) => /\p{L}/u.test(cell) && !/^(?:[A-Z]{3} )?\W*\d/.test(cell),
  );
  return more.length === 0 ? label : "";
}

function tidy(cell: string): string {
  const text = cell.slice(0, LONGEST_CELL).trim();
  // Most cells are plain ASCII, and need no more.
  const plain = /[^ -~]| {2}/.test(text) ? text.normalize("NFKC").replace(/\s+/g, " ") : text;
  return plain.length < 5 && EMPTY.test(plain) ? "" : plain;
}

const filledIn = (row: string[]): number => row.filter(Boolean).length;

/** The delimiter that gives the most rows of one width. Papa's own guess is thrown by a title above the table. */
export function layoutOf(text: string): { delimiter: string; width: number; rows: string[][] } {
  const layouts = [",", ";", "\t", "|"].map((delimiter) => {
    const options = { delimiter, preview: PREVIEW_ROWS * 3, skipEmptyLines: "greedy" as const };
    const rows = Papa.parse<string[]>(text.slice(0, SLICE), options).data.slice(0, PREVIEW_ROWS);
    const sharing = (width: number): number => rows.filter((row) => row.length === width).length;
    const widths = rows.map((row) => row.length).filter((width) => width > 1);
    const [width = 1] = widths.toSorted((a, b) => sharing(b) - sharing(a) || b - a);
    return { delimiter, width, rows, score: width > 1 ? sharing(width) * Math.log(width + 6) : 0 };
  });
  return layouts.reduce((best, layout) => (layout.score > best.score ? layout : best));
}

/** Reads CSV as people save it, a slice at a time, so that other rooms go on meanwhile. */
export async function readTable(csv: string): Promise<Table> {
  const text = csv.replace(/\r\n?/g, "\n");
  const { delimiter, width, rows: preview } = layoutOf(text);
  const fullest = Math.min(width, Math.max(...preview.map((row) => filledIn(row.map(tidy)))));
  let header: string[] | undefined;
  let columns: (Column & { numbers: Map<string, number> })[] = [];
  let [line, rows, footnotes, totals] = [0, 0, 0, 0];

  function take(row: string[]): void {
    line++;
    const filled = filledIn(row);
    if (filled === 0) return;
    if (!header) {
      if (filled < fullest * 0.7) return;
      header = row;
      columns = columnsUnder(row, width);
      return;
    }
    if (header.every((heading, index) => heading === (row[index] ?? ""))) return;
    if (row.findLastIndex(Boolean) >= columns.length) {
      throw new Problem(t("rowTooWide", { row: line, delimiter }));
    }
    const label = filled < fullest ? labelOfFigures(row) : "";
    if (SUBTOTAL.test(label)) {
      totals++;
      return;
    }
    const isFootnote = (filled === 1 && fullest > 2) || TOTAL.test(label);
    footnotes = isFootnote ? footnotes + 1 : 0;
    if (++rows - footnotes > MOST_ROWS || rows > MOST_ROWS + PREVIEW_ROWS) {
      throw tooManyRows();
    }
    for (const [index, cell] of row.entries()) {
      const column = columns[index];
      if (!cell || !column) continue;
      const known = column.numbers.get(cell);
      const number = known ?? column.texts.push(cell) - 1;
      column.cells[rows - 1] = number;
      // Where every row differs, as with email addresses, an index of the texts would only cost memory.
      if (known === undefined && (rows < PROBE_ROWS || number < rows - 10)) column.numbers.set(cell, number);
    }
  }

  await parseInSlices(text, delimiter, (row) => take(row.map(tidy)));
  rows -= footnotes;
  if (rows < 2) throw new Problem(t("tooFewRows"));
  if (columns.filter(({ heading, numbers }) => numbers.has(heading)).length > 1) throw noHeader();
  return {
    rows,
    delimiter,
    footnotes: footnotes + totals,
    columns: columns.map(({ heading, texts, cells }) => ({ heading, texts, cells: cells.subarray(0, rows) })),
  };
}

/** Without this check, the first customer's details would be shown as headings. */
export const noHeader = (): Problem => new Problem(t("noHeader"));

function columnsUnder(header: string[], width: number): (Column & { numbers: Map<string, number> })[] {
  if (header.findLastIndex(Boolean) >= MOST_COLUMNS) throw tooManyColumns();
  const isData = (cell: string): boolean => hasContact(cell) || /^(?!(?:19|20)\d\d$)\d[\d.,]*$/.test(cell);
  if (header.some(isData)) throw noHeader();
  return Array.from({ length: Math.min(Math.max(header.length, width), MOST_COLUMNS) }, (_, index) => ({
    heading: header[index] ?? "",
    texts: [""],
    numbers: new Map<string, number>(),
    cells: new Uint32Array(MOST_ROWS + PREVIEW_ROWS),
  }));
}

function parseInSlices(text: string, delimiter: string, take: (row: string[]) => void): Promise<void> {
  async function* slices(): AsyncGenerator<string> {
    for (let at = 0; at < text.length; at += SLICE) yield await letOthersRun(text.slice(at, at + SLICE));
  }
  const stream = Readable.from(slices());
  let rowsBefore = 0;
  return new Promise<void>((resolve, reject) => {
    Papa.parse<string[]>(stream, {
      delimiter,
      newline: "\n",
      chunk({ data, errors }) {
        const unclosed = errors.find(({ code }) => code === "MissingQuotes");
        if (unclosed) throw new Problem(t("unclosedQuote", { row: rowsBefore + (unclosed.row ?? 0) + 1 }));
        rowsBefore += data.length;
        data.forEach(take);
      },
      complete: () => resolve(),
      error: reject,
    });
  }).finally(() => stream.destroy());
}
