import { sha256 } from "../../base/digest.ts";
import { rankOf, SEVERITIES } from "../../debate/findings.ts";
import { squeeze } from "../../material/diff-quotes.ts";
import { type Check, needsCheck } from "./checks.ts";
import type { Review } from "./code.ts";
import { byUrgency, type Finding, type Judged } from "./findings.ts";
import type { Earlier, Point } from "./points.ts";
import type { Report } from "./report.ts";

/** A new finding has no id and no number yet. */
type Standing = Omit<Judged, "id" | "number"> & Partial<Judged>;

type Outcome = Pick<Report, "fixed" | "withdrawn"> & { standing: Standing[] };

/** What the points come to, claim by claim: a false one takes no true one with it. Without a check, a claim stands. */
export function judge(
  review: Review,
  points: Point[],
  checks: Map<Finding, Check>,
): Pick<Report, "findings" | "fixed" | "withdrawn"> {
  const outcome: Outcome = { standing: [], fixed: [], withdrawn: [] };
  for (const point of points) {
    const { earlier, claims } = point;
    if (earlier?.state === "dismissed") {
      outcome.standing.push({
        ...earlier.finding,
        alsoClaimed: otherClaims(earlier.finding, [earlier.finding, ...claims]),
      });
      continue;
    }
    const old = earlier && judgeEarlier(earlier, checks.get(earlier.finding), outcome);
    const together: Standing[] = [];
    for (const claim of claims) {
      const check = checks.get(claim);
      const left = afterCheck(
        { ...claim, unchecked: (needsCheck(point) && !check) || undefined },
        check,
        outcome,
      );
      if (left) (check?.separate ? outcome.standing : together).push(left);
    }
    outcome.standing.push(...merged(together, old));
  }

  const { standing, fixed, withdrawn } = outcome;
  const ids = new Set(review.earlier.map(({ id }) => id));
  let number = review.nextNumber;
  const findings = standing.sort(byUrgency).map((finding): Judged => ({
    ...finding,
    id: finding.id ?? newId(finding, ids),
    number: finding.number ?? number++,
    status: finding.status ?? (review.earlier.some((old) => old.number > 0) ? "new" : undefined),
  }));
  return { findings, fixed, withdrawn };
}

/** The finding, unless the check refuted it. */
function afterCheck(
  finding: Standing,
  check: Check | undefined,
  { withdrawn }: Outcome,
): Standing | undefined {
  if (check?.verdict === "wrong" || check?.verdict === "unrelated") {
    withdrawn.push({ ...finding, reason: check.reason });
    return undefined;
  }
  if (check?.verdict !== "overstated") return finding;
  const { severity: from } = finding;
  const severity = SEVERITIES[Math.max(rankOf(check.severity), rankOf(from) + 1)];
  return severity
    ? { ...finding, severity, mildest: undefined, overstated: { from, reason: check.reason } }
    : finding;
}

function judgeEarlier(
  { finding, state, isSeen, evidence }: Earlier,
  check: Check | undefined,
  outcome: Outcome,
): Standing | undefined {
  if (check?.verdict === "fixed" || state === "fixed") {
    outcome.fixed.push({
      ...finding,
      status: undefined,
      unchecked: undefined,
      evidence: check?.reason ?? evidence,
    });
    return undefined;
  }
  if (!check) return { ...finding, status: isSeen ? "still open" : "unconfirmed" };
  const isMoved =
    check.verdict !== "wrong" &&
    check.verdict !== "unrelated" &&
    squeeze(check.quote) !== squeeze(finding.quote);
  const now = isMoved && {
    outside: undefined,
    link: undefined,
    ...check.place,
    quote: check.quote,
    replacement: undefined,
  };
  return afterCheck({ ...finding, ...now, status: "still open", unchecked: undefined }, check, outcome);
}

/** One finding, worded as the most urgent was and credited to all. An earlier one lends it its id and number. */
function merged(fresh: Standing[], old: Standing | undefined): Standing[] {
  const all = old && old.status === "still open" ? [old, ...fresh] : fresh;
  const [lead, ...others] = all.toSorted((a, b) => rankOf(a.severity) - rankOf(b.severity));
  if (!lead) return old ? [old] : [];
  const everyone = old ? [old, ...fresh] : fresh;
  const mildest = SEVERITIES.findLast((each) =>
    all.some(({ severity, mildest: own = severity }) => own === each),
  );
  return [
    {
      ...lead,
      ...(old && { id: old.id, number: old.number, status: "still open" }),
      raisedBy: [...new Set([lead, ...everyone].flatMap(({ raisedBy }) => raisedBy))],
      alsoClaimed: otherClaims(lead, everyone),
      mildest: others.length > 0 ? mildest : lead.mildest,
    },
  ];
}

const otherClaims = (lead: Finding, all: Finding[]): string[] =>
  [...new Set(all.flatMap(({ claim, alsoClaimed = [] }) => [claim, ...alsoClaimed]))].filter(
    (claim) => claim !== lead.claim,
  );

/** Two findings on the same code are told apart by their order. */
function newId({ file, quote }: Finding, taken: Set<string>): string {
  const stem = sha256(`${file}\n${squeeze(quote)}`).slice(0, 12);
  let id = stem;
  for (let count = 2; taken.has(id); count++) id = `${stem}-${count}`;
  taken.add(id);
  return id;
}
