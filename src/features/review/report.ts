import { z } from "zod";
import { STRUCK } from "../../base/erased-words.ts";
import { Severity } from "../../debate/findings.ts";
import { campsOf, type Positions } from "../../debate/verdict.ts";
import { byUrgency, Finding, makeSamePoint, overlap, type Ruling, rulingOn, worstOf } from "./findings.ts";
import { t } from "./lines.ts";
import { type Review, contestedIn, findingsOf, type ReviewRound } from "./reviewers.ts";
import { partsFor, quoteFinderFor } from "./submission.ts";

const Judged = Finding.extend({
  /** Set once there is an earlier review to compare with. Erasure may have struck a word of "still open". */
  status: z
    .enum(["new", "still open"])
    .or(z.templateLiteral([z.string(), STRUCK, z.string()]))
    .optional(),
  disputes: z.array(
    z.object({ by: z.string(), position: z.enum(["overstated", "wrong"]), reason: z.string() }),
  ),
});
export type Judged = z.infer<typeof Judged>;

const FileWithReason = z.object({ file: z.string(), reason: z.string() });

/** All that a review came to. */
export const Report = z.object({
  /** What stands, the most urgent first. A dispute is shown, but clears nothing. */
  findings: z.array(Judged),
  fixed: z.array(Finding),
  /** Called wrong in the clash by all who had raised them. */
  withdrawn: z.array(Finding),
  /** How many findings quoted something that is not in the code. */
  dropped: z.number(),
  worstDropped: Severity.optional(),
  read: z.array(z.string()),
  skipped: z.array(FileWithReason),
  unread: z.array(FileWithReason),
  parts: z.number(),
  /** The change adds and removes no line, as when it only renames files. */
  sameLines: z.boolean().optional(),
  /** Reviewers' turns that failed, each as a phrase. */
  failures: z.array(z.string()),
});
export type Report = z.infer<typeof Report>;

export function reportOf(review: Review, [blind, clash]: ReviewRound[]): Report {
  const contested = contestedIn(blind).length;
  const judged = findingsOf(blind).map((finding, index) =>
    judge(finding, index, index < contested ? clash : undefined),
  );
  const standing = judged.filter(({ stands }) => stands).map(({ finding }) => finding);
  // The clash asks for no findings, but one that comes up there is not lost.
  const late = findingsOf(clash)
    .filter(
      (finding) =>
        !judged.some((known) => overlap(known.finding, finding) && makeSamePoint(known.finding, finding)),
    )
    .map((finding) => ({ ...finding, disputes: [] }));
  const answers = [blind, clash].flatMap((round) => round?.answers.map(({ answer }) => answer) ?? []);
  const { files } = review.submission;
  return {
    ...compared(review, [...standing, ...late].sort(byUrgency), blind),
    withdrawn: judged.filter(({ stands }) => !stands).map(({ finding }) => finding),
    dropped: answers.reduce((sum, { dropped }) => sum + dropped, 0),
    worstDropped: worstOf(answers.map(({ worstDropped }) => worstDropped)),
    sameLines: files.length > 0 && files.every(({ sameLines }) => sameLines),
    ...coverageOf(review, blind, clash),
  };
}

function judge(finding: Finding, index: number, clash?: ReviewRound): { finding: Judged; stands: boolean } {
  const positions: Positions = new Map(finding.raisedBy.map((name) => [name, "stands"]));
  const disputes: Judged["disputes"] = [];
  for (const { seat, answer } of clash?.answers ?? []) {
    const ruling = rulingOn(answer.rulings, index);
    if (!ruling || ruling.position === "fixed") continue;
    positions.set(seat.name, ruling.position);
    if (ruling.position !== "stands")
      disputes.push({ by: seat.name, position: ruling.position, reason: ruling.reason });
  }
  return { finding: { ...finding, disputes }, stands: campsOf(positions).some(({ id }) => id !== "wrong") };
}

/** Sorts the earlier findings into fixed and still open, and marks the rest as new. */
function compared(
  review: Review,
  current: Judged[],
  blind?: ReviewRound,
): Pick<Report, "findings" | "fixed"> {
  if (review.earlier.length === 0) return { findings: current, fixed: [] };
  const findings: Judged[] = current.map((finding) => ({ ...finding, status: "new" }));
  const fixed: Finding[] = [];
  const find = quoteFinderFor(review.submission);
  for (const [index, old] of review.earlier.entries()) {
    const found = find(old);
    const now = found?.removed === old.removed ? found : undefined;
    const again = findings.find(
      (finding) =>
        finding.status === "new" &&
        (now ? overlap(finding, now) : Math.abs(finding.line - old.line) <= NEAR_LINES) &&
        makeSamePoint(finding, old),
    );
    const rulings =
      blind?.answers.flatMap(({ answer }) => rulingOn(answer.rulings, index)?.position ?? []) ?? [];
    if (again) again.status = "still open";
    else if (isFixed(review, old, found, rulings)) fixed.push(old);
    else findings.push({ disputes: [], ...old, ...now, status: "still open" });
  }
  return { findings: findings.sort(byUrgency), fixed };
}

const NEAR_LINES = 10;

/** A finding is fixed only on evidence: a newer diff that does not show the place proves nothing. */
function isFixed(
  { submission }: Review,
  old: Finding,
  found: { removed: boolean } | undefined,
  rulings: Ruling["position"][],
): boolean {
  const file = submission.files.find(({ path }) => path === old.file);
  if (!file) {
    // A pull request is the whole change, so a file that has left it is no longer changed.
    const isWhole = submission.files.every(({ unread, from }) => !unread && from !== old.file);
    const samePull = submission.files.some(
      ({ link }) => link && link.split("#")[0] === old.link?.split("#")[0],
    );
    return isWhole && samePull;
  }
  if (file.unread || file.lines.length === 0 || rulings.includes("stands")) return false;
  if (rulings.includes("fixed")) return true;
  if (found) return found.removed !== old.removed;
  return file.lines.some(([, number]) => Math.abs(number - old.line) <= NEAR_LINES);
}

function coverageOf(
  { submission }: Review,
  blind?: ReviewRound,
  clash?: ReviewRound,
): Pick<Report, "read" | "skipped" | "unread" | "parts" | "failures"> {
  const parts = partsFor(submission);
  const missed = new Set(
    parts
      .filter((_, part) => !blind?.answers.some(({ seat }) => seat.part === part))
      .flatMap(({ files }) => files.map(({ path }) => path)),
  );
  const files = submission.files.map((file) => ({
    ...file,
    unread: missed.has(file.path) ? t("nobodyFinished") : file.unread,
  }));
  const absences = submission.reviewers.flatMap((persona) => {
    const failed = blind?.absent.filter(({ seat }) => seat.persona === persona) ?? [];
    if (failed.length === 0) return [];
    const { name } = persona;
    const numbers = failed.map(({ seat }) => `${(seat.part ?? 0) + 1}`);
    return parts.length > 1 ? t("noReviewOfPart", { name, parts: numbers }) : t("noReview", { name });
  });
  return {
    read: [
      ...new Set(files.filter(({ lines, unread }) => lines.length > 0 && !unread).map(({ path }) => path)),
    ],
    skipped: files.flatMap(({ path, skipped }) => (skipped ? [{ file: path, reason: skipped }] : [])),
    unread: files.flatMap(({ path, unread }) => (unread ? [{ file: path, reason: unread }] : [])),
    parts: parts.length,
    failures: [
      ...absences,
      ...(clash?.absent ?? []).map(({ seat }) => t("missedClash", { name: seat.name })),
    ],
  };
}

export const isComplete = ({ unread, failures }: Report): boolean => unread.length + failures.length === 0;
