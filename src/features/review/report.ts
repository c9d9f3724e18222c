import { z } from "zod";
import { Severity } from "../../debate/findings.ts";
import type { Review } from "./code.ts";
import { byUrgency, Finding, Judged, worstOf } from "./findings.ts";
import { t } from "./lines.ts";
import type { BlindRound } from "./reviewers.ts";
import { partsFor } from "./submission.ts";

const FileWithReason = z.object({ file: z.string(), reason: z.string() });

/** All that a review came to. */
export const Report = z.object({
  /** What stands, the most urgent first. */
  findings: z.array(Judged),
  fixed: z.array(Judged),
  /** Those that the check refuted, with its reason. */
  withdrawn: z.array(Finding.extend({ reason: z.string().optional() })),
  /** How many findings quoted something that is not in the code. */
  dropped: z.number(),
  worstDropped: Severity.optional(),
  read: z.array(z.string()),
  skipped: z.array(FileWithReason),
  unread: z.array(FileWithReason),
  parts: z.number(),
  /** The repository that the reviewers could read. */
  repository: z.string().optional(),
  /** The changed files of which only the diff was seen, since it does not fit the repository's version. */
  unmatched: z.array(z.string()).optional(),
  /** The repository's files of rules that they were given. */
  rules: z.array(z.string()).optional(),
  /** The change adds and removes no line, as when it only renames files. */
  sameLines: z.boolean().optional(),
  /** Reviewers' turns that failed, each as a phrase. */
  failures: z.array(z.string()),
  /** Why a call to check findings failed. */
  checkFailure: z.string().optional(),
});
export type Report = z.infer<typeof Report>;

export function coverageOf(
  { submission }: Review,
  blind: BlindRound | undefined,
): Omit<Report, "findings" | "fixed" | "withdrawn"> {
  const parts = partsFor(submission);
  const answers = blind?.answers ?? [];
  const missed = new Set(
    parts
      .filter((_, part) => !answers.some(({ seat }) => seat.part === part))
      .flatMap(({ files }) => files.map(({ path }) => path)),
  );
  const files = submission.files.map((file) => ({
    ...file,
    unread: missed.has(file.path) ? t("nobodyFinished") : file.unread,
  }));
  const failures = submission.reviewers.flatMap((persona) => {
    const failed = blind?.absent.filter(({ seat }) => seat.persona === persona) ?? [];
    if (failed.length === 0) return [];
    const { name } = persona;
    const numbers = failed.map(({ seat }) => `${seat.part + 1}`);
    return parts.length > 1 ? t("noReviewOfPart", { name, parts: numbers }) : t("noReview", { name });
  });
  return {
    dropped: answers.reduce((sum, { answer }) => sum + answer.dropped, 0),
    worstDropped: worstOf(answers.map(({ answer }) => answer.worstDropped)),
    read: [
      ...new Set(files.filter(({ lines, unread }) => lines.length > 0 && !unread).map(({ path }) => path)),
    ],
    skipped: files.flatMap(({ path, skipped }) => (skipped ? [{ file: path, reason: skipped }] : [])),
    unread: files.flatMap(({ path, unread }) => (unread ? [{ file: path, reason: unread }] : [])),
    parts: parts.length,
    repository: submission.repository?.name,
    unmatched: submission.unmatched,
    rules: submission.rules?.map(({ file }) => file),
    sameLines: files.length > 0 && files.every(({ sameLines }) => sameLines),
    failures,
  };
}

export const isComplete = ({ unread, failures }: Report): boolean => unread.length + failures.length === 0;

/** A call failed, so another try could come to more. */
export const hasFailures = ({ failures, checkFailure }: Report): boolean =>
  failures.length > 0 || checkFailure !== undefined;

/** The reviews of two changes in one room, as one. */
export const combined = (a: Report, b: Report): Report => ({
  findings: [...a.findings, ...b.findings].sort(byUrgency),
  fixed: [...a.fixed, ...b.fixed],
  withdrawn: [...a.withdrawn, ...b.withdrawn],
  dropped: a.dropped + b.dropped,
  worstDropped: worstOf([a.worstDropped, b.worstDropped]),
  read: [...new Set([...a.read, ...b.read])],
  skipped: [...a.skipped, ...b.skipped],
  unread: [...a.unread, ...b.unread],
  parts: a.parts + b.parts,
  repository: a.repository && b.repository && `${a.repository}, ${b.repository}`,
  unmatched: [a, b].flatMap(({ unmatched = [] }) => unmatched),
  rules: [...new Set([a, b].flatMap(({ rules = [] }) => rules))],
  sameLines: a.sameLines && b.sameLines,
  failures: [...a.failures, ...b.failures],
  checkFailure: a.checkFailure ?? b.checkFailure,
});
