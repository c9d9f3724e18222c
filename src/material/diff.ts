import { stripVTControlCharacters } from "node:util";
import parseDiff from "parse-diff";
import { z } from "zod";
import { foldersOf, noticeIn } from "./diff-notices.ts";
import { type DiffSection, type DividedDiff, sectionsOf } from "./diff-sections.ts";
import { isEmptyBlob, skipIfBinary, unchanged } from "./diff-skips.ts";
import { t } from "./lines.ts";

/** Sign, number and text. `@` heads a hunk. A removed line has its old number, and any other its new one. */
const CodeLine = z.tuple([z.enum(["+", "-", " ", "@"]), z.number(), z.string()]);
export type CodeLine = z.infer<typeof CodeLine>;

export const CodeFile = z.object({
  path: z.string(),
  /** Such as "new file", "renamed from a.ts" or "whole file". */
  change: z.string(),
  lines: z.array(CodeLine),
  /** Unchanged lines outside its hunks, from the repository. */
  around: z.array(CodeLine).optional(),
  /** The path that it was renamed or copied from. */
  from: z.string().optional(),
  /** Git's id for its content before the change; zeros if it is new. */
  oldBlob: z.string().optional(),
  /** Why there is nothing in it to review, such as "binary". */
  skipped: z.string().optional(),
  /** It is skipped because no line of it was added or removed. */
  sameLines: z.boolean().optional(),
  /** Why some or all of it could not be read, though it should have been. */
  unread: z.string().optional(),
  /** A line's address is this, then `L` (removed) or `R`, then its number. */
  link: z.string().optional(),
});
export type CodeFile = z.infer<typeof CodeFile>;

/** Lines cost memory however short they are. Ordinary code fills a review's prompts well before this. */
export const MOST_LINES = 200_000;

const UNNAMED = "pasted code";
const CONTEXT_LINES = 3;
const LFS_POINTER = "version https://git-lfs.github.com/spec/v1";

export const divideDiff = (text: string): DividedDiff =>
  sectionsOf(text.includes("\u001b[") && isColoured(text) ? stripVTControlCharacters(text) : text);

/** Every file of the unified diffs in a text, whatever stands around them. */
export const readDiff = (text: string, options?: { pasted: boolean }): CodeFile[] =>
  filesOf(divideDiff(text), options);

/** A diff that a person `pasted` has their words around it, and may have lost the last unchanged lines of a hunk. */
export function filesOf(diff: DividedDiff, { pasted } = { pasted: false }): CodeFile[] {
  const shown = diff.sections.map((section) => fileOf(section, pasted ? CONTEXT_LINES : 0));
  if (shown.length === 0 && pasted) return [];
  const stray = diff.outside.find(({ text, described }) => text.startsWith("+") && !described);
  const files = [...shown, ...mentionedIn(diff, shown, pasted)];
  if (!stray || shown.length === 0 || pasted) return files;
  const path = t("lineOfDiff", { line: stray.number });
  return [...files, { path, change: "", lines: [], unread: t("unread.outsideHunk") }];
}

/** The files that a diff mentions without showing them. */
export function mentionedIn(
  { sections, outside }: DividedDiff,
  shown: CodeFile[] = [],
  pasted = false,
): CodeFile[] {
  const folders = [...new Set(sections.flatMap(comparedFolders))].slice(0, 20);
  return outside.flatMap(({ text, described, nextSection }): CodeFile[] => {
    const notice = noticeIn(text, folders, pasted);
    if (!notice) return [];
    const isSubmodule = notice.unread === "submodule";
    if (described && !isSubmodule) return [];
    if (isSubmodule && shown[nextSection]?.path.startsWith(`${notice.path}/`)) return [];
    const file = { path: sidePath(notice.path), change: "changed", lines: [] };
    if (!notice.unread) return [skipIfBinary(file, t("unread.calledBinary"))];
    return [{ ...file, unread: t(`unread.${notice.unread}`) }];
  });
}

function comparedFolders({ command, header }: DiffSection): string[] {
  if (!command) return [];
  const [from = "", to = ""] = header.map((line) => line.slice(4).split("\t")[0]);
  return command.endsWith(to) ? foldersOf([unquote(from), unquote(to)]) : [];
}

/** A file as the lines of a patch show it, which for a submodule or a file in Git LFS are only a pointer. */
function withLines(file: CodeFile, lines: CodeLine[]): CodeFile {
  const now = lines.filter(([sign]) => sign === "+" || sign === " ");
  const first = now[0]?.[1] === 1 ? now[0][2] : "";
  if (now.length === 1 && /^Subproject commit [0-9a-f]{40}/.test(first))
    return { ...file, unread: t("unread.submodule") };
  if (now.length === 3 && first === LFS_POINTER) return skipIfBinary(file, t("unread.inLfs"));
  return { ...file, lines };
}

const isColoured = (text: string): boolean =>
  text.split("\n", 200).some((line) => line.startsWith("\u001b["));

export function readSource(text: string, path = UNNAMED): CodeFile {
  const lines = text.trimEnd().split(/\r\n?|\n/);
  return { path, change: "whole file", lines: lines.map((line, index) => [" ", index + 1, line]) };
}

function fileOf({ header, hunks, missing, combined }: DiffSection, mayMiss: number): CodeFile {
  const field = (name: string): string | undefined =>
    header.find((line) => line.startsWith(name))?.slice(name.length);
  const [from, to] = [field("--- "), field("+++ ")].map((name) => name && sidePath(name));
  const source = field("rename from ") ?? field("copy from ");
  const target = field("rename to ") ?? field("copy to ");
  const [, oldBlob, newBlob, mode] =
    /^([0-9a-f]+)\.\.([0-9a-f]+)(?: (\d+))?/.exec(field("index ") ?? "") ?? [];
  const isDeleted = to === "/dev/null" || field("deleted file") !== undefined;
  const changes = [
    (from === "/dev/null" || field("new file")) && "new file",
    isDeleted && "deleted",
    source && `${field("copy from ") ? "copied" : "renamed"} from ${unquote(source)}`,
    field("new mode ") && `mode now ${field("new mode ")}`,
    (mode ?? field("new file mode ")) === "120000" && "symbolic link",
  ].filter(Boolean);
  const file: CodeFile = {
    path: target ? unquote(target) : ((to === "/dev/null" ? from : to) ?? headerPath(header[0] ?? "")),
    change: changes.join(", ") || "changed",
    lines: [],
    from: source && unquote(source),
    oldBlob,
  };
  const lines = hunks.flatMap(linesOf);
  if (combined) return { ...file, lines, unread: t("unread.combined") };
  if (missing > mayMiss) return { ...file, lines, unread: t("unread.cutOff") };
  if (lines.length > 0) return withLines(file, lines);
  if ((field("Binary files ") ?? field("GIT binary")) !== undefined)
    return isDeleted
      ? { ...file, skipped: t("skipped.deletedBinary") }
      : skipIfBinary(file, t("unread.calledBinary"));
  // Git gives the two ids whenever the content differs.
  const isSame =
    oldBlob && newBlob
      ? [oldBlob, newBlob].every((id) => /^0+$/.test(id) || isEmptyBlob(id))
      : (field("similarity index ") ?? (field("new mode ") && "100%")) === "100%";
  if (isSame && !to) return unchanged(file);
  return { ...file, unread: t("unread.noLines") };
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
  const names = line.replace(/^diff --\w+ /, "");
  const name = line.startsWith("diff --git") ? names.slice(Math.ceil(names.length / 2)) : names;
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
