import highlighter from "highlight.js/lib/common";
import MarkdownIt from "markdown-it";
import { sectionsOf } from "../../../../material/diff-sections.ts";
import { plainLinks } from "../../../markdown-links.ts";
import { withLinksAt } from "../../wire.ts";
import { withDiffsFenced } from "./fence-diffs.ts";

/** Highlighting takes more than linear time on some text, so longer code stays plain. A diff goes line by line. */
const MAX_HIGHLIGHTED = 20_000;

function highlight(code: string, named: string): string {
  const language = named || (sectionsOf(code).sections.length > 0 ? "diff" : "");
  const isQuick = code.length <= MAX_HIGHLIGHTED || language === "diff";
  return isQuick && highlighter.getLanguage(language) ? highlighter.highlight(code, { language }).value : "";
}

const markdown = new MarkdownIt({
  breaks: true,
  linkify: true,
  highlight,
})
  .disable("image")
  .use(plainLinks);

markdown.core.ruler.push("fit-the-page", ({ tokens }) => {
  for (const token of tokens) {
    // The page has the one first-level heading.
    if (token.tag === "h1") token.tag = "h2";
    // Alignment comes as an inline style, which the content policy refuses.
    const style = token.attrGet("style");
    if (style) token.attrs = [["class", String(style).replace("text-align:", "align-")]];
    for (const child of token.children ?? []) {
      if (child.type === "link_open" && !String(child.attrGet("href")).startsWith(`${location.origin}/#/`)) {
        child.attrSet("target", "_blank");
      }
    }
  }
});

/** Raw HTML comes out as text, and nothing in the result loads or runs. */
export const renderMarkdown = (text: string): string =>
  // What scrolls sideways must be in reach of the keyboard.
  markdown
    .render(withDiffsFenced(withLinksAt(location.origin, text)))
    .replace(/<(pre|table)>/g, '<$1 tabindex="0">');
