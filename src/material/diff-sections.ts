/** One file's part of a diff, freed from the prose, mail headers and fences around it. */
export interface DiffSection {
  header: string[];
  /** Hunks whose `@@` lines state how long they really are. */
  hunks: string[];
  /** The most lines that any hunk lacks, or Infinity if a change is surely among them. */
  missing: number;
  /** A merge's combined diff, of which the hunks show the change from its first parent. */
  combined?: boolean;
  /** The line before the header, if it is the command that `diff` prints when it compares folders. */
  command?: string;
}

export interface DividedDiff {
  sections: DiffSection[];
  /** The lines that belong to no file, by number. Those of a commit's message or of binary data are `described`. */
  outside: { number: number; text: string; described: boolean; nextSection: number }[];
}

const FILE_START = /^diff --(git|cc|combined) /;
const HUNK_START = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@(.{0,200})/;
const COMBINED_START = /^@(@@+) -(\d+)[-\d, ]* \+(\d+)(?:,\d+)? @@@+(.{0,200})/;
const HEADER =
  /^(index |((old|new|deleted file|new file) )?mode |(dis)?similarity |(rename|copy) (from|to) |--- |\+\+\+ |@@|GIT binary patch|Binary files )/;
const COMMIT_START = /^(From|commit) [0-9a-f]{7}/;
/** How a file starts in the output of `diff` without `-u`. */
const OTHER_FORMAT = /^(\d+(,\d+)?[acd]\d|\*\*\* )/;

/**
 * Cuts a text into its files' sections. People trim hunks before they paste them, and a parser that
 * trusts the stated lengths then drops lines or swallows the next file, so each hunk is counted afresh.
 */
export function sectionsOf(text: string): DividedDiff {
  const lines = text.split(text.trimEnd().includes("\n") ? /\r?\n/ : /\r\n?|\n/);
  const { sections, outside }: DividedDiff = { sections: [], outside: [] };
  let [inHeader, described] = [false, false];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const last = sections.at(-1);
    const isCommand = line.startsWith("diff ");
    if (HUNK_START.test(line)) {
      if (!last) sections.push({ header: [], hunks: [], missing: 0 });
      at = readHunk(lines, at, sections.at(-1) as DiffSection) - 1;
      inHeader = described = false;
    } else if (last && COMBINED_START.test(line)) {
      at = readCombinedHunk(lines, at, last) - 1;
      inHeader = described = false;
    } else if (inHeader && HEADER.test(line)) {
      last?.header.push(line);
      described = line === "GIT binary patch";
    } else if (FILE_START.test(line) || startsPlainFile(lines, at)) {
      const command = lines[at - 1]?.startsWith("diff ") ? lines[at - 1] : undefined;
      sections.push({ header: [line], hunks: [], missing: 0, command });
      [inHeader, described] = [true, false];
    } else if (isCommand && OTHER_FORMAT.test(lines[at + 1] ?? "")) {
      sections.push({ header: [line], hunks: [], missing: 0 });
      inHeader = false;
    } else {
      inHeader = false;
      described ||= COMMIT_START.test(line);
      if (line.trim() && !(isCommand && startsPlainFile(lines, at + 1)))
        outside.push({ number: at + 1, text: line, described, nextSection: sections.length });
    }
  }
  return { sections, outside };
}

const startsPlainFile = (lines: string[], at: number): boolean =>
  Boolean(
    lines[at]?.startsWith("--- ") && lines[at + 1]?.startsWith("+++ ") && lines[at + 2]?.startsWith("@@"),
  );

/** Adds the hunk at `start` to its section, and returns the index of the line after it. */
function readHunk(lines: string[], start: number, section: DiffSection): number {
  const [, oldStart, oldStated = 1, newStart, newStated = 1, heading] =
    HUNK_START.exec(lines[start] ?? "") ?? [];
  const body: string[] = [];
  let [at, before, after] = [start + 1, 0, 0];
  const isDue = (): boolean => before < Number(oldStated) || after < Number(newStated);
  for (; at < lines.length; at++) {
    const line = lines[at] ?? "";
    if (line.startsWith("\\ ")) continue;
    // Removing "-- a" and adding "++ b" looks like the next file, unless it completes this hunk.
    const completes = before + 1 === Number(oldStated) && after + 1 === Number(newStated);
    if (/^(@@ |diff -|```)/.test(line) || (startsPlainFile(lines, at) && !completes)) break;
    const signed = /^[-+ ]/.test(line);
    if (!isDue() && (!signed || /^-- ?$/.test(line))) break;
    if (line === "" && at === lines.length - 1) break;
    // Editors and chat clients drop the space that starts an unchanged line.
    body.push(signed ? line : ` ${line.replace(/^\u00a0/, "")}`);
    if (!line.startsWith("+")) before++;
    if (!line.startsWith("-")) after++;
  }
  const [oldMissing, newMissing] = [Number(oldStated) - before, Number(newStated) - after];
  const mayBeContext = oldMissing === newMissing && body.some((line) => !line.startsWith(" "));
  if (isDue()) section.missing = Math.max(section.missing, mayBeContext ? oldMissing : Infinity);
  if (body.length > 0) {
    section.hunks.push(`@@ -${oldStart},${before} +${newStart},${after} @@${heading}\n${body.join("\n")}`);
  }
  return at;
}

/** A line has one sign for each parent of the merge. */
function readCombinedHunk(lines: string[], start: number, section: DiffSection): number {
  const [, marks = "", oldStart, newStart, heading] = COMBINED_START.exec(lines[start] ?? "") ?? [];
  const body: string[] = [];
  let at = start + 1;
  for (; /^[-+ \\]/.test(lines[at] ?? ""); at++) {
    const line = lines[at] ?? "";
    // Such a line was only in another parent.
    if (line.startsWith("\\") || /^ .*-/.test(line.slice(0, marks.length))) continue;
    body.push(line.charAt(0) + line.slice(marks.length));
  }
  const without = (sign: string): number => body.filter((line) => !line.startsWith(sign)).length;
  section.combined = true;
  if (body.length > 0)
    section.hunks.push(
      `@@ -${oldStart},${without("+")} +${newStart},${without("-")} @@${heading}\n${body.join("\n")}`,
    );
  return at;
}
