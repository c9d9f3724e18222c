import { printable } from "../../../base/invisible.ts";
import type { PostingOutcome } from "../posting/outcome.ts";

type Level = "error" | "warning" | "notice";

const escaped = (text: string, marks: RegExp): string => printable(text).replace(marks, encodeURIComponent);

/** One workflow command. Nothing in its values can end it, or start another. */
export function annotation(
  level: Level,
  message: string,
  properties: Record<string, string | number> = {},
): string {
  const listed = Object.entries(properties).map(
    ([name, value]) => `${name}=${escaped(`${value}`, /[%\n:,]/g)}`,
  );
  return `::${level}${listed.length > 0 ? ` ${listed.join(",")}` : ""}::${escaped(message, /[%\n]/g)}`;
}

const LEVELS = { critical: "error", high: "error", medium: "warning", low: "notice" } as const;

export function annotationOf(finding: PostingOutcome["findings"][number]): string {
  const { file, line, lastLine, removed, severity, raisedBy, claim, fix } = finding;
  // A removed line has no place in the new file.
  const lines: Record<string, number> = removed ? {} : { line, endLine: lastLine };
  return annotation(LEVELS[severity], `${claim}\n${fix}`, {
    file,
    ...lines,
    title: `${raisedBy.join(", ")} (${severity})`,
  });
}
