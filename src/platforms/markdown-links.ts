import type { MarkdownIt } from "markdown-it";

/** What counts as a link where we draw the Markdown ourselves: in Slack's rich text and the web room. */
export function plainLinks(parser: MarkdownIt): void {
  // A reference link would hide its definition and could repeat a long address many times.
  parser.disable("reference");
  // `setup.py` and `notes.md` are files, not sites.
  parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
  parser.validateLink = (url) => url.length <= 3000 && /^(https?:\/\/|mailto:)\S/i.test(url);
  // Decoded, an address can pass for another.
  parser.normalizeLinkText = (url) => url;
}
