// Markdown becomes rich text because Slack reads no markup inside a rich-text element: code keeps its
// `<` and `&`, and words cannot turn into a mention. Slack's own Markdown block promises neither.
import type { types } from "@slack/bolt";
import markdownIt, { type Token } from "markdown-it";
import { plainLinks } from "../markdown-links.ts";

type Part = types.RichTextBlockElement;
type Span = types.RichTextText | types.RichTextLink;

const parser = markdownIt({ linkify: true }).use(plainLinks);

const STYLES: Record<string, "bold" | "italic" | "strike"> = { strong: "bold", em: "italic", s: "strike" };
const MAX_INDENT = 6;

export function toRichText(markdown: string): Part[] {
  const parts: Part[] = [];
  const lines = markdown.split(/\r\n?|\n/);
  const lists: { style: "bullet" | "ordered"; count: number; fresh: boolean }[] = [];
  let quotes = 0;
  let inTable = false;

  function addProse(elements: Span[]): void {
    const last = parts.at(-1);
    const list = lists.at(-1);
    const type = quotes > 0 ? "rich_text_quote" : "rich_text_section";
    if (elements.length === 0) return;
    if (list?.fresh) {
      const item = { type: "rich_text_section" as const, elements };
      const { style, count } = list;
      const indent = Math.min(lists.length - 1, MAX_INDENT);
      list.fresh = false;
      if (last?.type === "rich_text_list" && last.style === style && last.indent === indent) {
        last.elements.push(item);
      } else {
        const offset = style === "ordered" && count > 1 ? { offset: count - 1 } : {};
        parts.push({ type: "rich_text_list", style, indent, ...offset, elements: [item] });
      }
    } else if (list && last?.type === "rich_text_list") {
      last.elements.at(-1)?.elements.push(plain("\n"), ...elements);
    } else if (last?.type === type) last.elements.push(plain("\n\n"), ...elements);
    else parts.push({ type, elements });
  }

  function addCode(code: string, info = ""): void {
    const language = /^[\w+#-]{1,30}(?!\S)/.exec(info.trim())?.[0];
    const elements = [plain(code.replace(/\n$/, "") || " ")];
    parts.push({ type: "rich_text_preformatted", elements, ...(language && { language }) });
  }

  parser.parse(markdown, {}).forEach((token, index, tokens) => {
    const list = lists.at(-1);
    if (token.tag === "table") {
      inTable = token.nesting > 0;
      if (token.map) addCode(lines.slice(...token.map).join("\n"));
    } else if (token.tag === "ul" || token.tag === "ol") {
      const count = Number(token.attrGet("start") ?? 1) - 1;
      if (token.nesting < 0) lists.pop();
      else lists.push({ style: token.tag === "ol" ? "ordered" : "bullet", count, fresh: false });
    } else if (token.type === "list_item_open" && list) {
      list.count += 1;
      list.fresh = true;
    } else if (token.tag === "blockquote") quotes += token.nesting;
    else if (token.tag === "code") addCode(token.content, token.info);
    else if (token.tag === "hr") addProse([plain("———")]);
    else if (token.type === "inline" && !inTable) {
      addProse(toSpans(token.children ?? [], tokens[index - 1]?.type === "heading_open"));
    }
  });
  return parts;
}

export const hasLink = (markdown: string): boolean =>
  [markdown, wordsIn(toRichText(markdown))].some((text) => text.includes("://") || parser.linkify.test(text));

export const plain = (text: string): types.RichTextText => ({ type: "text", text });

export const asPlainText = (text: string): Part[] =>
  text ? [{ type: "rich_text_section", elements: [plain(text)] }] : [];

function toSpans(tokens: Token[], heading: boolean): Span[] {
  const spans: Span[] = [];
  const open: string[] = heading ? ["bold"] : [];
  let link: string | undefined;
  for (const token of tokens) {
    const mark = STYLES[token.tag];
    if (mark && token.nesting > 0) open.push(mark);
    else if (mark) open.pop();
    else if (token.tag === "a") link = token.attrGet("href")?.toString();
    else {
      // An image is shown as a link, since Slack would fetch it.
      const url = link ?? token.attrGet("src")?.toString();
      const text = token.tag === "br" ? "\n" : token.content || (token.tag === "img" ? url : "");
      const marks = token.tag === "code" ? [...open, "code"] : open;
      const style = marks.length > 0 ? { style: Object.fromEntries(marks.map((name) => [name, true])) } : {};
      if (text) spans.push(url ? { type: "link", url, text, ...style } : { type: "text", text, ...style });
    }
  }
  return spans;
}

/** The words alone, for notifications and screen readers. */
export function wordsIn(parts: Part[]): string {
  const read = ({ elements }: { elements: types.RichTextElement[] }): string =>
    elements.map((element) => ("text" in element ? element.text : "")).join("");
  return parts
    .flatMap((part) =>
      part.type === "rich_text_list" ? part.elements.map((item) => `• ${read(item)}`) : read(part),
    )
    .join("\n");
}
