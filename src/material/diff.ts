import { stripVTControlCharacters } from "node:util";
import parseDiff from "parse-diff";
import { type DiffSection, sectionsOf } from "./diff-sections.ts";

/** `@` heads a hunk. A removed line has its old number, and any other its new one. */
export type CodeLine = [sign: "+" | "-" | " " | "@", number: number, text: string];

export interface CodeFile {
  path: string;
  /** Such as "new file", "renamed from a.ts" or "whole file". */
  change: string;
  lines: CodeLine[];
  /** Why there is nothing in it to review, such as "binary". */
  skipped?: string;
  /** Why some or all of it could not be read, though it should have been. */
  unread?: string;
  /** A line's address is this, then `L` (removed) or `R`, then its number. */
  link?: string;
}

const UNNAMED = "pasted code";

/** Every file of the unified diffs in a text, whatever stands around them. */
export const readDiff = (text: string): CodeFile[] =>
  sectionsOf(text.includes("\u001b[") && isColoured(text) ? stripVTControlCharacters(text) : text).map(
    fileOf,
  );

const isColoured = (text: string): boolean =>
  text.split("\n", 200).some((line) => line.startsWith("\u001b["));

export function readSource(text: string, path = UNNAMED): CodeFile {
  const lines = text.trimEnd().split(/\r?\n/);
  return { path, change: "whole file", lines: lines.map((line, index) => [" ", index + 1, line]) };
}

function fileOf({ header, hunks, cutShort }: DiffSection): CodeFile {
  const field = (name: string): string | undefined =>
    header.find((line) => line.startsWith(name))?.slice(name.length);
  const [from, to] = [field("--- "), field("+++ ")].map((name) => name && sidePath(name));
  const source = field("rename from ") ?? field("copy from ");
  const target = field("rename to ") ?? field("copy to ");
  const changes = [
    (from === "/dev/null" || field("new file")) && "new file",
    (to === "/dev/null" || field("deleted file")) && "deleted",
    source && `${field("copy from ") ? "copied" : "renamed"} from ${unquote(source)}`,
    field("new mode ") && `mode now ${field("new mode ")}`,
  ].filter(Boolean);
  const file: CodeFile = {
    path: target ? unquote(target) : ((to === "/dev/null" ? from : to) ?? headerPath(header[0] ?? "")),
    change: changes.join(", ") || "changed",
    lines: hunks.flatMap(linesOf),
  };
  if (field("@@@") !== undefined)
    return { ...file, unread: "a merge's combined diff; send `git diff BASE...HEAD`" };
  if (cutShort) return { ...file, unread: "the diff breaks off in the middle of it" };
  if (file.lines.length > 0) return file;
  if ((field("Binary files ") ?? field("GIT binary")) !== undefined) return { ...file, skipped: "binary" };
  if (changes.length > 0 && !to) return { ...file, skipped: `${file.change}, no lines changed` };
  return { ...file, unread: "the diff names it but holds none of its lines" };
}

const SIGNS = { add: "+", del: "-", normal: " " } as const;

const linesOf = (hunk: string): CodeLine[] =>
  (parseDiff(hunk)[0]?.chunks ?? []).flatMap((chunk): CodeLine[] => [
    ["@", chunk.newStart, chunk.content.replace(/^@@.*?@@ ?/, "")],
    ...chunk.changes.map((change): CodeLine => [
      SIGNS[change.type],
      change.type === "normal" ? change.ln2 : change.ln,
      change.content.slice(1),
    ]),
  ]);

/** `b/path`, with git's other one-letter prefixes, and the time that `diff -u` puts after a tab. */
const sidePath = (name: string): string =>
  unquote(name.split("\t")[0]?.trimEnd() ?? "").replace(/^[abciow]\//, "");

/** A first line names the same path twice, so its second half is the path even if that holds spaces. */
function headerPath(line: string): string {
  const binary = /^Binary files .* and (.*) differ$/.exec(line.slice(0, 2000))?.[1];
  const names = line.replace(/^diff --\w+ /, "");
  const name = binary ?? (line.startsWith("diff --git") ? names.slice(Math.ceil(names.length / 2)) : names);
  return sidePath(name.trim()) || UNNAMED;
}

const ESCAPES: Record<string, string> = { t: "\t", n: "\n", r: "\r" };

/** Git quotes unusual paths as C does, with each byte of a non-ASCII character in octal. */
function unquote(name: string): string {
  if (!/^".*"$/.test(name)) return name;
  return name
    .slice(1, -1)
    .replace(/(?:\\[0-7]{3})+|\\(.)/g, (octal, letter?: string) =>
      letter
        ? (ESCAPES[letter] ?? letter)
        : Buffer.from((octal.match(/\d+/g) ?? []).map((byte) => parseInt(byte, 8))).toString(),
    );
}
