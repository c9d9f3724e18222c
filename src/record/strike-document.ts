import type { Document } from "../core/log/entry.ts";

/** In a page of ours, all that is not text: its style, its tags and its entities. */
const MARKUP = /(<style>[^]*?<\/style>|<[^>]*>|&#?\w+;)/;

/** A file that we wrote, with words struck out of its text and its markup left whole. */
export function strikeDocument({ name, text }: Document, strike: (text: string) => string): Document {
  if (!name.endsWith(".html")) return { name, text: strike(text) };
  return {
    name,
    text: text
      .split(MARKUP)
      .map((part, index) => (index % 2 ? part : strike(part)))
      .join(""),
  };
}
