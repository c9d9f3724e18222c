/** Control codes, and the marks that turn the rest of a line around. */
const INVISIBLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

const oneLine = (text: string): string => text.replace(/\s+/g, " ").replace(INVISIBLE, "").trim();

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
  return oneLine(text)
    .replace(TOKEN, (token) => {
      if (token.length > 2 && token.startsWith("`")) return token;
      if (!LINKABLE.test(token)) return token.replace(/[\\`*_[\]<>&~|#$]/g, "\\$&");
      const address = token.slice(0, token.split("").findLastIndex((mark) => !".:?".includes(mark)) + 1);
      return `\`${address}\`${token.slice(address.length)}`;
    })
    .replace(/^(\d*)([-+=.)])/, "$1\\$2");
}

/** One line of code, between more backticks than it holds in a row. */
export function markdownCode(code: string): string {
  const line = oneLine(code);
  const ticks = "`".repeat(
    (line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0) + 1,
  );
  return ticks === "`" ? `\`${line}\`` : `${ticks} ${line} ${ticks}`;
}

/** Markup that is safe to put in a page as it is. */
export class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

type Content = Html | string | number | false | undefined | Content[];

function render(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(render).join("");
  if (content === false || content === undefined) return "";
  return String(content)
    .replace(/\s+/g, " ")
    .replace(INVISIBLE, "")
    .replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** A template whose values are escaped, unless they came from another such template. */
export const markup = (parts: TemplateStringsArray, ...values: Content[]): Html =>
  new Html(parts.map((part, index) => part + render(values[index])).join(""));
