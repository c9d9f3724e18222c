import { markdownCode } from "../../base/code-span.ts";
import { lastByKey } from "../../base/lists.ts";
import { bullets, dotted, oneLine, paragraphs, shorten, stacked } from "../../base/wording.ts";
import type { Notice } from "../../core/log/entry.ts";
import { severityName } from "../../debate/findings.ts";
import type { Standing } from "./dismissals.ts";
import { type Finding, type Judged, worstOf } from "./findings.ts";
import { t } from "./lines.ts";
import { hasFailures, isComplete, type Report } from "./report.ts";
import { stateOf } from "./shown.ts";

/** Any more come whole in a file. */
const MOST_IN_THREAD = 25;
const MOST_NAMES = 8;

export function placeOf({ file, line, removed, outside }: Finding, set = (place: string) => place): string {
  const place = set(`${file}:${line}`);
  return removed ? t("removedLine", { place }) : outside ? t("unchangedLine", { place }) : place;
}

export const statusOf = (finding: Judged): string | undefined =>
  finding.status &&
  t(stateOf(finding) === "still open" ? "stillOpen" : finding.status === "new" ? "new" : "unconfirmed");

export function creditOf(finding: Judged): string {
  const { raisedBy: names, disputes = [], overstated, unchecked, severity, mildest = severity } = finding;
  const by = { count: names.length, names };
  return [
    mildest === severity
      ? t("raised", by)
      : t("raisedAndRated", { ...by, mildest: severityName(mildest), worst: severityName(severity) }),
    ...(overstated ? [t("lowered", { from: severityName(overstated.from), reason: overstated.reason })] : []),
    ...(unchecked ? [t("notChecked")] : []),
    ...disputes.map(({ by: name, position, reason }) => t(`disputed.${position}`, { name, reason })),
  ].join(" ");
}

export function verdictOf(report: Report): string {
  const worst = worstOf(report.findings.map(({ severity }) => severity));
  if (worst === "critical" || worst === "high") return t("verdict.blocks");
  if (!isComplete(report) || report.worstDropped === "critical" || report.worstDropped === "high")
    return t("verdict.none");
  return t(worst === "medium" ? "verdict.mend" : "verdict.clear");
}

export function headlineOf(report: Standing): string {
  const { findings, fixed, dismissed, parts, read } = report;
  if (report.sameLines && findings.length === 0) return t("sameLines");
  if (parts === 0 || read.length + findings.length === 0) return t("nothingRead");
  const count = (state: string): number => findings.filter((finding) => stateOf(finding) === state).length;
  const [fresh, open, unconfirmed] = [count("new"), count("still open"), count("unconfirmed")];
  const total = findings.length === 0 ? t("noFindings") : t("total", { count: findings.length });
  const isFollowUp = fixed.length + open + unconfirmed > 0 || dismissed.some(({ number }) => number > 0);
  const counts = isFollowUp ? t("sinceLast", { fixed: fixed.length, open, fresh }) : total;
  return t(isComplete(report) ? "complete" : "incomplete", {
    counts: unconfirmed ? t("withUnconfirmed", { counts, unconfirmed }) : counts,
    verdict: verdictOf(report),
  });
}

export function caveatsOf(report: Report): string[] {
  const { failures, dropped: count, worstDropped, checkFailure, repository, unmatched = [], read } = report;
  const dropped = worstDropped
    ? t("droppedAtWorst", { count, severity: severityName(worstDropped) })
    : t("dropped", { count });
  return [
    read.length > 0 && !repository && t("onlyDiff"),
    unmatched.length > 0 && t("onlyDiffOf", { files: firstOf(unmatched.map(code)) }),
    failures.length > 0 && t("failures", { failures }),
    checkFailure !== undefined && t("checkFailed", { cause: checkFailure }),
    count > 0 && dropped,
  ].filter((line) => line !== false);
}

const code = (text: string): string => markdownCode(shorten(text, 400));

const linkTo = (finding: Finding): string =>
  finding.link ? `[${code(placeOf(finding))}](${finding.link})` : code(placeOf(finding));

function firstOf(all: string[], isInRecord = false): string {
  const items = all.slice(0, MOST_NAMES).join(", ");
  const more = all.length - MOST_NAMES;
  return more > 0 ? t(isInRecord ? "andMoreInRecord" : "andMore", { items, more }) : items;
}

function inFull(finding: Judged): string {
  const { number, claim, quote, fix, unchecked, alsoClaimed = [] } = finding;
  const tags = [severityName(finding.severity), statusOf(finding)].filter(Boolean).join(", ");
  return paragraphs(
    stacked(
      dotted(`**${number}. ${tags[0]?.toUpperCase()}${tags.slice(1)}**`, linkTo(finding), oneLine(claim)),
      `> ${code(quote)}`,
    ),
    stacked(
      fix.trim() && t("fix", { fix }),
      // No check has confirmed that these are the same fault.
      unchecked && alsoClaimed.length > 0 && t("alsoClaimed", { claims: oneLine(alsoClaimed.join(" ")) }),
      creditOf(finding),
    ),
  );
}

/** Reviewers have spoken by now, so each is told where they were wrong. The claim itself is not given again. */
function refutationsOf(withdrawn: Report["withdrawn"], hasRecord: boolean): string[] {
  const atPlace = (claim: Finding): Finding[] =>
    withdrawn.filter((other) => placeOf(other) === placeOf(claim));
  const all = lastByKey(withdrawn, placeOf).map((claim) => {
    const names = [...new Set(atPlace(claim).flatMap(({ raisedBy }) => raisedBy))];
    return t("refutation", { names, place: code(placeOf(claim)), reason: oneLine(claim.reason ?? "") });
  });
  const more = all.length - MOST_NAMES;
  return more > 0 && hasRecord ? [...all.slice(0, MOST_NAMES), t("moreRefuted", { more })] : all;
}

interface Readers {
  /** Without a record they get this post and no file, so it has every finding. */
  hasRecord: boolean;
  /** Someone is there to give a command. */
  isAttended: boolean;
}

/** The host's post: the verdict, each finding whole, and what was read. */
export function summaryOf(
  report: Standing,
  { hasRecord, isAttended }: Readers,
): Pick<Notice, "text" | "documents"> {
  const {
    findings,
    fixed,
    withdrawn,
    dismissed,
    read,
    skipped,
    unread,
    parts,
    repository,
    rules = [],
  } = report;
  const withReason = ({ file, reason }: Report["unread"][number]): string => `${code(file)} (${reason})`;
  const lists: [string, string[]][] = [
    [t("fixed"), fixed.map((finding) => `${finding.number}. ${linkTo(finding)} (${oneLine(finding.claim)})`)],
    [
      t("dismissed"),
      dismissed.map((finding) => (finding.number ? `${finding.number}` : code(placeOf(finding)))),
    ],
    [parts > 1 ? t("readInParts", { parts }) : t("read"), read.map(code)],
    [t("repository"), repository ? [repository, ...rules].map(code) : []],
    [t("skipped"), skipped.map(withReason)],
    [t("unread"), unread.map(withReason)],
  ];
  const shown = hasRecord ? findings.slice(0, MOST_IN_THREAD) : findings;
  const rest = findings.slice(shown.length);
  const text = paragraphs(
    `**${headlineOf(report)}**`,
    ...shown.map(inFull),
    rest.length > 0 && t("inFile", { count: rest.length }),
    withdrawn.length > 0 &&
      stacked(t("refuted", { count: withdrawn.length }), bullets(refutationsOf(withdrawn, hasRecord))),
    stacked(
      ...lists.map(([label, items]) => items.length > 0 && `**${label}:** ${firstOf(items, hasRecord)}`),
      ...caveatsOf(report),
      isAttended && hasFailures(report) && t("moreRetries"),
    ),
  );
  const documents =
    rest.length > 0 ? [{ name: "more-findings.txt", text: rest.map(inFull).join("\n\n") }] : undefined;
  return { text, documents };
}
