import { fenceFor } from "../../../../base/code-span.ts";
import { fenceAfter } from "../../../../base/fences.ts";
import { sectionsOf } from "../../../../material/diff-sections.ts";

/** Puts each diff that was pasted bare into a code block, since Markdown would take its lines for bullets. */
export function withDiffsFenced(text: string): string {
  const { sections, outside } = sectionsOf(text);
  if (sections.length === 0) return text;
  const notDiff = new Set(outside.map(({ number }) => number - 1));
  const mark = fenceFor(text);
  let theirs: string | undefined;
  let isInOurs = false;
  const lines: string[] = [];
  /** Where the last line that is not blank ends. */
  let end = 0;
  for (const [index, line] of text.split(/\r?\n/).entries()) {
    const isBlank = line.trim() === "";
    if (notDiff.has(index)) theirs = fenceAfter(theirs, line);
    const isBare: boolean = isBlank ? isInOurs : !notDiff.has(index) && theirs === undefined;
    if (isBare && !isInOurs) lines.push(`${mark}diff`);
    if (!isBare && isInOurs) lines.splice(end, 0, mark);
    isInOurs = isBare;
    lines.push(line);
    if (!isBlank) end = lines.length;
  }
  return [...lines.slice(0, end), ...(isInOurs ? [mark] : [])].join("\n");
}
