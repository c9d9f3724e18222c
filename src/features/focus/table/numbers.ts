import { DAY_MS } from "../../../base/time.ts";

/** A number that could be read two ways, and the way that was chosen. */
export interface Assumption {
  written: string;
  read: string;
}

/** How a column's texts are read as numbers. */
export interface NumberParser {
  read(text: string): number | undefined;
  show(value: number): string;
  /** What had to be assumed, for the people to check. */
  assumed?: Assumption;
}

const NUMBER =
  /^(\()?([-−+])? ?(?:[$€£¥₹]|[A-Z]{3} )? ?(-)?(\d[\d., '’]{0,24}|[.,]\d{1,20})([eE][-+]?\d\d?|k)? ?(?:[%$€£¥₹]|[A-Z]{3})?\)?$/;
const DATE =
  /^(?:((?:19|20)\d\d)[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d{4}|\d\d)|(?:\d\d?[ -]\p{L}{3,9}\.?|\p{L}{3,9}\.? \d\d?),?[ -](\d{4}|\d\d))(?:$|[ T]\d)/u;
/** `1.234` and `1,234` could each be a thousand times the other. */
const EITHER_WAY = /^[1-9]\d{0,2}[.,]\d{3}$/;

/** A date that has lost its format in a spreadsheet is a count of days. */
export const DAY_ZERO = Date.UTC(1899, 11, 30);
const DAY_NUMBER = /^[34]\d{4}(?:\.\d+)?$/;
const DATE_HEADING = /date|joined|since|created|sign(?:ed)?.?up|renew(?:al|s)$|last.?(?:seen|login)|_at$/i;

/** Only the year is taken from a date, since `01/02/2024` leaves the month in doubt. */
function yearOf(text: string): number | undefined {
  const year = DATE.exec(text)?.slice(1).find(Boolean);
  return year === undefined
    ? undefined
    : Number(year.length === 2 ? `${year > "68" ? 19 : 20}${year}` : year);
}

/** The decimal mark that these digits prove, if they prove one. */
function markIn(digits: string): string | undefined {
  const last = /[.,](?=\d*$)/.exec(digits);
  if (!last || EITHER_WAY.test(digits)) return undefined;
  const [mark] = last;
  if (digits.indexOf(mark) === last.index) return mark;
  // A mark that comes twice groups thousands, so the decimal mark is the other one.
  return mark === "." ? "," : ".";
}

/** A parser for a column whose texts are nearly all numbers, or nearly all dates. */
export function numberParser(heading: string, sample: string[], delimiter: string): NumberParser | undefined {
  const isUsual = (count: number): boolean => count >= sample.length * 0.8;
  if (isUsual(sample.filter((text) => DATE.test(text)).length)) return { read: yearOf, show: String };
  if (DATE_HEADING.test(heading) && sample.every((text) => DAY_NUMBER.test(text)))
    return { read: (text) => new Date(DAY_ZERO + Number(text) * DAY_MS).getUTCFullYear(), show: String };
  const digits = sample.flatMap((text) => NUMBER.exec(text)?.[4]?.trim() ?? []);
  if (!isUsual(digits.length)) return undefined;

  const proven = digits.map(markIn).find(Boolean);
  const doubtful = proven ? undefined : digits.find((text) => EITHER_WAY.test(text));
  // Money has no third decimal. Otherwise, files with semicolons come from where the comma is the decimal mark.
  const isMoney = doubtful !== undefined && sample.some((text) => /\p{Sc}/u.test(text));
  const mark = proven ?? ((isMoney ? doubtful.includes(".") : delimiter === ";") ? "," : ".");

  function read(text: string): number | undefined {
    const [, bracket, sign = "", minus, written, scale = ""] = NUMBER.exec(text) ?? [];
    if (written === undefined) return undefined;
    const own = markIn(written.trim()) ?? mark;
    const plain = written.replace(own === "." ? /[^\d.]/g : /[^\d,]/g, "").replace(",", ".");
    const value = Number(plain + (scale === "k" ? "e3" : scale));
    if (Number.isNaN(value)) return undefined;
    return bracket || minus || /[-−]/.test(sign) ? -value : value;
  }
  const show = (value: number): string => String(Number(value.toPrecision(12)));
  return {
    read,
    show,
    assumed: doubtful ? { written: doubtful, read: show(read(doubtful) ?? 0) } : undefined,
  };
}
