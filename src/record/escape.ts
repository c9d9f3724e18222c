import { markdownCode, markdownCodeBlock } from "../base/code-span.ts";
import { INVISIBLE, visibleLine } from "../base/invisible.ts";

/** Only an address on the web can be linked, and it cannot leave the link that holds it. */
export function safeLink(link: string | undefined): string | undefined {
  if (!link || !/^https?:\/\//.test(link) || !URL.canParse(link)) return undefined;
  return new URL(link).href.replace(/[()|\\`'"]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
}

/** Inline code, between as many backticks on each side. */
const INLINE_CODE = /(?<!`)(`{1,5})([^`](?:[^]{0,400}?[^`])??)\1(?!`)/g;
/** A run of the characters that addresses are made of, or any other one character. */
const TOKEN = /[\w:/.@%?=&#+~-]+|[^]/gu;
const LINKABLE = /\/\/|mailto:|xmpp:|www\.|\.[a-z]{2}|@[\w-]*\./i;

type Piece = { text: string; isCode: boolean };

/** Text cut into what stands between backticks, and the rest. */
export const piecesOf = (text: string): Piece[] =>
  text
    .split(INLINE_CODE)
    .flatMap((part, index) => (index % 3 === 1 ? [] : { text: part, isCode: index % 3 === 2 }))
    .filter((piece) => piece.text !== "");

function addressesApart({ text, isCode }: Piece): Piece[] {
  if (isCode && visibleLine(text)) return [{ text, isCode }];
  return (text.replace(/\s+/g, " ").replace(INVISIBLE, "").match(TOKEN) ?? []).flatMap((token): Piece[] => {
    if (!LINKABLE.test(token)) return [{ text: token, isCode: false }];
    const end = token.split("").findLastIndex((mark) => !".:?".includes(mark)) + 1;
    const address = { text: token.slice(0, end), isCode: true };
    return end < token.length ? [address, { text: token.slice(end), isCode: false }] : [address];
  });
}

/** One line of Markdown that shows `text` as it is. Whatever a viewer might turn into a link is set as code. */
export function markdownText(text: string): string {
  const pieces = piecesOf(text).flatMap(addressesApart);
  return pieces
    .map((piece, index) => {
      if (!piece.isCode) return piece.text.replace(/[\\`*_[\]<>&~|#$]/g, "\\$&");
      // Backticks that touch would be read as one run.
      const before = pieces[index - 1];
      return (before?.isCode || before?.text.endsWith("`") ? " " : "") + markdownCode(piece.text);
    })
    .join("")
    .trim()
    .replace(/^(\d*)([-+=.)])/, "$1\\$2");
}

/** What is quoted under an item of a list. */
export function quoteUnder({ quote, code }: { quote?: string; code?: boolean }): string {
  if (!quote) return "";
  if (code && /[\n\t]/.test(quote.trim())) return `\n${markdownCodeBlock(quote, "  ")}`;
  return `\n  > ${(code ? markdownCode : markdownText)(quote)}`;
}

/** A table is cut at each bar before code is read, so a bar in code is escaped too. */
const cell = (text: string): string => markdownText(text).replace(/(?<!\\)\|/g, "\\|");

export const markdownTable = ({ header, rows }: { header: string[]; rows: string[][] }): string =>
  [header.map(cell), header.map(() => "---"), ...rows.map((cells) => cells.map(cell))]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
