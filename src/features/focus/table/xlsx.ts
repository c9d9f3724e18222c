import { Problem } from "../../../base/problem.ts";
import { DAY_MS } from "../../../base/time.ts";
import { partsOf, type XmlPart } from "../../../material/zip.ts";
import { t } from "../lines.ts";
import { DAY_ZERO } from "./numbers.ts";
import { MOST_COLUMNS, MOST_ROWS, tooManyColumns, tooManyRows } from "./rows.ts";

const MOST_TEXTS = 2_000_000;
const MOST_CHARACTERS = 50_000_000;
/** Rows that are not customers: titles, the header, totals. */
const SPARE_ROWS = 100;

/** What a sheet's cells refer to. */
interface Lookups {
  texts: string[];
  isDate: boolean[];
  /** The time of day 0. */
  epoch: number;
}

/** A workbook's largest sheet as CSV. It is streamed: libraries that load a sheet whole take several times the memory. */
export async function sheetAsCsv(workbook: Uint8Array): Promise<string> {
  try {
    const parts = await partsOf(workbook, tooLarge);
    const part = (name: string): XmlPart | undefined =>
      parts.find(({ path }) => path.toLowerCase() === `xl/${name}.xml`);
    const [sheet] = parts
      .filter(({ path }) => /^xl\/worksheets\/[^/]+\.xml$/i.test(path))
      .sort((a, b) => b.size - a.size);
    if (!sheet) throw new Error("No sheet");
    return await readSheet(sheet, {
      texts: await sharedTexts(part("sharedstrings")),
      isDate: await dateStyles(part("styles")),
      epoch: await epochOf(part("workbook")),
    });
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw new Problem(t("notAWorkbook"));
  }
}

/** Gathers the text of `<t>` and `<v>`, without formulas and the readings that Japanese text carries. */
function textGatherer(): {
  open(tag: string): void;
  text(text: string): void;
  close(tag: string): void;
  take(): string;
} {
  let [gathered, isText, isReading] = ["", false, false];
  return {
    open(tag) {
      isReading ||= tag === "rPh";
      isText = !isReading && (tag === "t" || tag === "v");
    },
    text(text) {
      if (isText) gathered += text;
    },
    close(tag) {
      isReading &&= tag !== "rPh";
      isText = false;
    },
    take() {
      const text = gathered.includes("_x") ? gathered.replace(/_x00[01][\dA-F]_/g, " ") : gathered;
      gathered = "";
      return text;
    },
  };
}

async function sharedTexts(part?: XmlPart): Promise<string[]> {
  const texts: string[] = [];
  const gatherer = textGatherer();
  await part?.read({
    ...gatherer,
    close(tag) {
      gatherer.close(tag);
      if (tag === "si" && texts.push(gatherer.take()) > MOST_TEXTS) throw tooLarge();
    },
  });
  return texts;
}

/** A date is a number whose style shows a year or a day. */
async function dateStyles(part?: XmlPart): Promise<boolean[]> {
  const dateFormats = new Set(["14", "15", "16", "17", "22"]);
  const isDate: boolean[] = [];
  let inCellStyles = false;
  await part?.read({
    open(tag, attributes) {
      const { numFmtId = "", formatCode = "" } = attributes();
      const shown = formatCode.slice(0, 200).replace(/&quot;.*?&quot;|".*?"|\[.*?\]|\\./g, "");
      if (tag === "numFmt" && /[yd]/i.test(shown)) dateFormats.add(numFmtId);
      if (tag === "xf" && inCellStyles) isDate.push(dateFormats.has(numFmtId));
      inCellStyles ||= tag === "cellXfs";
    },
    close: (tag) => (inCellStyles &&= tag !== "cellXfs"),
  });
  return isDate;
}

async function epochOf(part?: XmlPart): Promise<number> {
  let epoch = DAY_ZERO;
  await part?.read({
    open(tag, attributes) {
      if (tag === "workbookPr" && /^(?:1|true)$/.test(attributes().date1904 ?? ""))
        epoch = Date.UTC(1904, 0, 1);
    },
  });
  return epoch;
}

function cellText(
  stored: string,
  { t: type = "n", s: style }: Record<string, string>,
  lookups: Lookups,
): string {
  if (stored === "" || type === "e") return "";
  if (type === "s") return lookups.texts[Number(stored)] ?? "";
  if (type === "b") return String(stored === "1");
  if (type !== "n") return stored;
  if (lookups.isDate[Number(style)])
    return new Date(lookups.epoch + Number(stored) * DAY_MS).toJSON()?.slice(0, 10) ?? "";
  // Fifteen digits are what a spreadsheet shows; a fourth decimal keeps 1.234 from being read as thousands.
  return String(Number(Number(stored).toPrecision(15))).replace(/\.\d{3}$/, "$&0");
}

/** From 0: `AB7` is in column 27. */
const columnOf = (address: string): number =>
  (address.match(/[A-Z]/g) ?? []).reduce((column, letter) => column * 26 + letter.charCodeAt(0) - 64, 0) - 1;

async function readSheet(sheet: XmlPart, lookups: Lookups): Promise<string> {
  const lines: { text: string; width: number }[] = [];
  const gatherer = textGatherer();
  let cells: string[] = [];
  let cell: Record<string, string> = {};
  let [column, characters] = [-1, 0];
  await sheet.read({
    ...gatherer,
    open(tag, attributes) {
      gatherer.open(tag);
      if (tag === "row") [cells, column] = [[], -1];
      if (tag !== "c") return;
      cell = attributes();
      column = cell.r ? columnOf(cell.r) : column + 1;
    },
    close(tag) {
      gatherer.close(tag);
      const text = tag === "c" ? cellText(gatherer.take(), cell, lookups) : "";
      if (text && column >= MOST_COLUMNS) throw tooManyColumns();
      if (text) cells[column] = `"${text.replaceAll('"', '""')}"`;
      characters += text.length;
      if (characters > MOST_CHARACTERS) throw tooLarge();
      if (tag === "row" && cells.length > 0) lines.push({ text: cells.join(), width: cells.length });
      if (lines.length > MOST_ROWS + SPARE_ROWS) throw tooManyRows();
    },
  });
  const widest = lines.reduce((most, { width }) => Math.max(most, width), 0);
  return lines.map(({ text, width }) => text + ",".repeat(widest - width)).join("\n");
}

const tooLarge = (): Problem => new Problem(t("workbookTooLarge"));
