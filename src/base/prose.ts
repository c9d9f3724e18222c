import { STRUCK } from "./erased-words.ts";
import { literalPattern } from "./wording.ts";

/** Changes one text. `field` is the name that it is stored under, and is empty for an item of a list. */
export type Rewrite = (text: string, field: string) => string;

/** Fields that hold ids, addresses, bytes and our own words. */
const NOT_PROSE = new Set([
  "id",
  "key",
  "type",
  "person",
  "code",
  "command",
  "link",
  "links",
  "otherLinks",
  "messageId",
  "date",
  "due",
  "language",
  "labels",
  "usage",
  "base64",
  "pointedAt",
]);

/** A copy of a stored value with each of its texts rewritten. */
export function mapProse<T>(value: T, rewrite: Rewrite): T {
  const visit = (inner: unknown, field: string): unknown => {
    if (typeof inner === "string") return rewrite(inner, field);
    if (Array.isArray(inner)) return inner.map((item) => visit(item, ""));
    if (typeof inner !== "object" || inner === null) return inner;
    return Object.fromEntries(
      Object.entries(inner).map(([key, item]) => [key, NOT_PROSE.has(key) ? item : visit(item, key)]),
    );
  };
  return visit(value, "") as T;
}

export function proseOf(value: unknown): string {
  const texts: string[] = [];
  mapProse(value, (text) => (texts.push(text), text));
  return texts.join("\n");
}

/** Strikes each phrase out wherever it stands as whole words, in any case. */
export function strikePhrases(text: string, phrases: string[]): string {
  const lowered = text.toLowerCase();
  return phrases
    .map((phrase) => phrase.trim().replace(/[.!?。！？]$/, ""))
    .filter((phrase) => phrase.length > 1 && lowered.includes(phrase.toLowerCase()))
    .reduce((left, phrase) => {
      const pattern = `${/^\w/.test(phrase) ? "\\b" : ""}${literalPattern(phrase)}${/\w$/.test(phrase) ? "\\b" : ""}`;
      return left.replace(new RegExp(pattern, "giu"), STRUCK);
    }, text);
}
