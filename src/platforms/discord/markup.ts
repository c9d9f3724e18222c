import { fenceAfter } from "../../base/fences.ts";
import { everyLinkShown } from "../../base/links.ts";

/** Escapes and code, inside which Discord reads no markup. A match with no group is one of these. */
export const LITERAL = /\\[^]|```[^]*?```|``[^]+?``|`[^`]+`/;

/** Mentions, times, emoji and commands in angle brackets; mass pings; spoilers; small print. */
const DISCORD_ONLY = /<(?=[@#/]|\w{0,2}:)|@(?=everyone|here)|\|(?=\|)|(?<=\|)\||^-(?=# )/;
const INLINE = new RegExp(
  `${LITERAL.source}|https?://[^\\s<|\`\\\\]+|(${DISCORD_ONLY.source})|(!)(?=\\[[^[\\]\\n]*\\]\\()`,
  "gm",
);

const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;

/** Markdown as Discord shows it best, with nothing left that only Discord would read as markup. */
export function toMarkup(markdown: string): string {
  return rewriteBlocks(markdown.split(/\r?\n/))
    .join("\n")
    .replace(INLINE, (match, special?: string, image?: string) => {
      if (special) return `\\${special}`;
      return image ? "" : match;
    });
}

function rewriteBlocks(lines: string[]): string[] {
  let fence: string | undefined;
  let table: { columns: string[]; rule: number } | undefined;
  return lines.flatMap((line, index) => {
    const before = fence;
    fence = fenceAfter(before, line);
    // Discord knows one fence, of three backticks, and ends a block at any three.
    if (before && fence) return line.replace(/``(?=`)/g, "``\u200b");
    if (before || fence) return line.replace(/[`~]+\s*([\w+#.-]*).*/, "```$1");
    if (!line.includes("|")) table = undefined;
    else if (table) return index === table.rule ? [] : tableRow(table.columns, cellsOf(line));
    else if (TABLE_RULE.test(lines[index + 1] ?? "") && lines[index + 2]?.includes("|")) {
      table = { columns: cellsOf(line), rule: index + 1 };
      return table.columns[0] ? bold(table.columns[0]) : [];
    }
    return rewriteLine(line);
  });
}

const rewriteLine = (line: string): string =>
  line
    .replace(/^#{4,6} (.+)/, (_, title: string) => bold(title))
    .replace(/^(?:-{3,}|\*{3,}|_{3,})$/, "───")
    .replace(/^(\s*[-*] )\[([ xX])\] /, (_, bullet: string, tick) => `${bullet}${tick === " " ? "☐" : "☑"} `);

/** Taking the inner marks out can join the pieces of a link. */
const bold = (text: string): string =>
  `**${text.includes("**") ? everyLinkShown(text.replaceAll("**", "")) : text}**`;

const cellsOf = (row: string): string[] =>
  row
    .trim()
    .replace(/^\||\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());

/** Discord has no tables. A list keeps the links, and unlike columns it fits a phone. */
function tableRow(columns: string[], [first = "", ...cells]: string[]): string {
  const rest = cells.map((cell, index) =>
    cell && columns[index + 1] ? `${columns[index + 1]}: ${cell}` : cell,
  );
  return `- ${[first && bold(first), ...rest].filter(Boolean).join(" · ")}`;
}
