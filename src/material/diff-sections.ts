/** One file's part of a diff, freed from the prose, mail headers and fences around it. */
export interface DiffSection {
  header: string[];
  /** Hunks whose `@@` lines state how long they really are. */
  hunks: string[];
  /** The text ended, or went on to something else, before the last hunk did. */
  cutShort: boolean;
}

const FILE_START = /^diff --(git|cc|combined) /;
const HUNK_START = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@(.{0,200})/;
const BINARY = /^Binary files .* differ$/;
const HEADER =
  /^(index |(old|new|deleted file|new file) mode |(dis)?similarity |(rename|copy) (from|to) |--- |\+\+\+ |@@|GIT binary patch|Binary files )/;

/**
 * Cuts a text into its files' sections. People trim hunks before they paste them, and a parser that
 * trusts the stated lengths then drops lines or swallows the next file, so each hunk is counted afresh.
 */
export function sectionsOf(text: string): DiffSection[] {
  const lines = text.split(/\r?\n/);
  const sections: DiffSection[] = [];
  let inHeader = false;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const last = sections.at(-1);
    if (HUNK_START.test(line)) {
      if (!last) sections.push({ header: [], hunks: [], cutShort: false });
      at = readHunk(lines, at, sections.at(-1) as DiffSection) - 1;
      inHeader = false;
    } else if (inHeader && HEADER.test(line)) {
      last?.header.push(line);
    } else {
      inHeader = FILE_START.test(line) || startsPlainFile(lines, at);
      if (inHeader || BINARY.test(line)) sections.push({ header: [line], hunks: [], cutShort: false });
    }
  }
  return sections;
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
  section.cutShort = isDue() && Number(oldStated) - before !== Number(newStated) - after;
  if (body.length > 0) {
    section.hunks.push(`@@ -${oldStart},${before} +${newStart},${after} @@${heading}\n${body.join("\n")}`);
  }
  return at;
}
