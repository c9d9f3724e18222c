import { listOf } from "../../base/wording.ts";
import { campsOf, type Positions } from "../../debate/verdict.ts";
import {
  byUrgency,
  type Finding,
  makeSamePoint,
  overlap,
  type Ruling,
  rulingOn,
  type Severity,
  worstOf,
} from "./findings.ts";
import { type Case, contestedIn, findingsOf, type ReviewRound } from "./reviewers.ts";
import { partsFor, quoteFinderFor } from "./submission.ts";

export interface Judged extends Finding {
  /** Set once there is an earlier review to compare with. */
  status?: "new" | "still open";
  disputes: { by: string; position: Ruling["position"]; reason: string }[];
}

/** All that a review came to. */
export interface Report {
  /** What stands, the most urgent first. A dispute is shown, but clears nothing. */
  findings: Judged[];
  fixed: Finding[];
  /** Called wrong in the clash by all who had raised them. */
  withdrawn: Finding[];
  /** How many findings quoted something that is not in the code. */
  dropped: number;
  worstDropped?: Severity;
  read: string[];
  skipped: { file: string; reason: string }[];
  unread: { file: string; reason: string }[];
  parts: number;
  /** The change adds and removes no line, as when it only renames files. */
  sameLines?: boolean;
  /** Reviewers' turns that failed, each as a phrase. */
  failures: string[];
}

export function reportOf(review: Case, [blind, clash]: ReviewRound[]): Report {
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
function compared(review: Case, current: Judged[], blind?: ReviewRound): Pick<Report, "findings" | "fixed"> {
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
  { submission }: Case,
  old: Finding,
  found: { removed: boolean } | undefined,
  rulings: Ruling["position"][],
): boolean {
  const file = submission.files.find(({ path }) => path === old.file);
  if (!file) {
    // A pull request is the whole change, so a file that has left it is no longer changed.
    const isWhole = submission.files.every(({ unread, change }) => !unread && !change.endsWith(old.file));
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
  { submission }: Case,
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
    unread: missed.has(file.path) ? "no reviewer could finish it" : file.unread,
  }));
  const absences = submission.reviewers.flatMap((persona) => {
    const failed = blind?.absent.filter(({ seat }) => seat.persona === persona) ?? [];
    const which = listOf(failed.map(({ seat }) => `${(seat.part ?? 0) + 1}`));
    if (failed.length === 0) return [];
    return [`${persona.name} gave no review${parts.length > 1 ? ` of part ${which}` : ""}`];
  });
  return {
    read: [
      ...new Set(files.filter(({ lines, unread }) => lines.length > 0 && !unread).map(({ path }) => path)),
    ],
    skipped: files.flatMap(({ path, skipped }) => (skipped ? [{ file: path, reason: skipped }] : [])),
    unread: files.flatMap(({ path, unread }) => (unread ? [{ file: path, reason: unread }] : [])),
    parts: parts.length,
    failures: [...absences, ...(clash?.absent ?? []).map(({ seat }) => `${seat.name} missed the clash`)],
  };
}

export const isComplete = ({ unread, failures }: Report): boolean => unread.length + failures.length === 0;
