import { MINUTE_MS } from "../base/time.ts";
import { oneLine } from "../base/wording.ts";

/** BMAD's `.memlog.md`: a header of `key: value` lines, then one entry a line. */
export interface Memlog {
  header: Record<string, string>;
  entries: MemlogEntry[];
}

export interface MemlogEntry {
  /** Any word: a memlog may hold more kinds of entry than a channel's memory does. */
  type?: string;
  by?: string;
  text: string;
}

const TAG = /^\((?:by ([^()]+)|([^\s()]+)(?: by ([^()]+))?)\) /;

export function parseMemlog(text: string): Memlog {
  const lines = text.trimStart().split(/\r?\n/);
  const end = lines[0] === "---" ? lines.indexOf("---", 1) : -1;
  const fields = lines.slice(1, Math.max(end, 1)).flatMap((line) => {
    const colon = line.indexOf(":");
    return colon < 1 ? [] : [[line.slice(0, colon).trim(), line.slice(colon + 1).trim()] as const];
  });
  const entries = lines
    .slice(end + 1)
    .map(oneLine)
    .filter((line) => line.startsWith("- "))
    .map((line) => entryOf(line.slice(2)));
  return { header: Object.fromEntries(fields), entries };
}

function entryOf(line: string): MemlogEntry {
  const [tag = "", byAlone, type, by = byAlone] = TAG.exec(line) ?? [];
  return { ...(type && { type }), ...(by && { by }), text: line.slice(tag.length) };
}

export function writeMemlog({ header, entries }: Memlog, updated: Date): string {
  const local = new Date(updated.getTime() - updated.getTimezoneOffset() * MINUTE_MS)
    .toISOString()
    .slice(0, 16);
  const fields = Object.entries(header)
    .filter(([key]) => key !== "updated")
    .map(([key, value]) => oneLine(`${key}: ${value}`));
  return ["---", ...fields, `updated: ${local}`, "---", "", ...entries.map(lineOf), ""].join("\n");
}

function lineOf(entry: MemlogEntry): string {
  const inTag = (value = ""): string => oneLine(value.replace(/[()]/g, " "));
  const [text, type, by] = [oneLine(entry.text), inTag(entry.type).replaceAll(" ", "-"), inTag(entry.by)];
  // Text that opens with brackets of its own needs a tag in front, or they would be read as one.
  const tag = `${type} ${by && `by ${by}`}`.trim() || (TAG.test(text) ? "note" : "");
  return tag ? `- (${tag}) ${text}` : `- ${text}`;
}
