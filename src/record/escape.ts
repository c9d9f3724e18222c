import { visibleLine } from "../base/invisible.ts";

/** Only an address on the web can be linked, and it cannot leave the link that holds it. */
export function safeLink(link: string | undefined): string | undefined {
  if (!link || !/^https?:\/\//.test(link) || !URL.canParse(link)) return undefined;
  return new URL(link).href.replace(/[()|\\`'"]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
}

/** Inline code, a run of the characters that addresses are made of, or any other one character. */
const TOKEN = /`[^`|]{1,200}`|[\w:/.@%?=&#+~-]+|[^]/gu;
const LINKABLE = /\/\/|mailto:|xmpp:|www\.|\.[a-z]{2}|@[\w-]*\./i;

/** One line of Markdown that shows `text` as it is. Whatever a viewer might turn into a link is set as code. */
export function markdownText(text: string): string {
  return visibleLine(text)
    .replace(TOKEN, (token) => {
      if (token.length > 2 && token.startsWith("`")) return token;
      if (!LINKABLE.test(token)) return token.replace(/[\\`*_[\]<>&~|#$]/g, "\\$&");
      const address = token.slice(0, token.split("").findLastIndex((mark) => !".:?".includes(mark)) + 1);
      return `\`${address}\`${token.slice(address.length)}`;
    })
    .replace(/^(\d*)([-+=.)])/, "$1\\$2");
}

export const markdownTable = ({ header, rows }: { header: string[]; rows: string[][] }): string =>
  [header.map(markdownText), header.map(() => "---"), ...rows.map((cells) => cells.map(markdownText))]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
