import { markdownCode } from "../../base/code-span.ts";
import { severityName } from "../../debate/findings.ts";
import type { FormatReport, Section } from "../../record/format-report.ts";
import type { Standing } from "./dismissals.ts";
import type { Finding } from "./findings.ts";
import { t } from "./lines.ts";
import { caveatsOf, creditOf, headlineOf, placeOf, statusOf } from "./summary.ts";

type Point = NonNullable<Section["points"]>[number];

function pointOf(finding: Finding & { number?: number }, ...more: (string | undefined)[]): Point {
  const { number, severity, claim, alsoClaimed = [], link, quote } = finding;
  const words = [
    number && `#${number}`,
    `${placeOf(finding, markdownCode)}, ${severityName(severity)}: ${claim}`,
    ...more,
    alsoClaimed.length > 0 && t("alsoClaimed", { claims: alsoClaimed.join(" ") }),
  ];
  return { text: words.filter(Boolean).join(" "), link, quote, code: true };
}

/** What a review adds to the record. */
export function formatReportOf(report: Standing): FormatReport {
  const {
    findings,
    fixed,
    withdrawn,
    dismissed,
    dropped,
    worstDropped,
    sameLines: _sameLines,
    ...coverage
  } = report;
  const standing = findings.map((finding) =>
    pointOf(
      finding,
      t("fix", { fix: finding.fix }),
      creditOf(finding),
      finding.status && `(${statusOf(finding)})`,
    ),
  );
  const closed = [
    {
      title: t("fixed"),
      points: fixed.map((each) =>
        pointOf(each, each.evidence && t("fixedBecause", { reason: each.evidence })),
      ),
    },
    {
      title: t("dismissed"),
      points: dismissed.map((each) =>
        pointOf(
          each,
          each.reason
            ? t("dismissedBecause", { name: each.by, reason: each.reason })
            : t("dismissedBy", { name: each.by }),
        ),
      ),
    },
    {
      title: t("withdrawn"),
      points: withdrawn.map((each) =>
        pointOf(each, each.reason && t("refutedBecause", { reason: each.reason })),
      ),
    },
  ];
  const rows = [
    ...report.read.map((file) => [markdownCode(file), t("coverage.read")]),
    ...report.skipped.map(({ file, reason }) => [markdownCode(file), t("coverage.skipped", { reason })]),
    ...report.unread.map(({ file, reason }) => [markdownCode(file), t("coverage.unread", { reason })]),
  ];
  return {
    data: {
      findings: findings.map((finding) => ({ disputes: [], ...finding })),
      fixed,
      withdrawn,
      dismissed,
      dropped,
      worstDropped,
      coverage,
    },
    caveats: [
      ...(report.unread.length > 0 ? [t("filesUnread", { count: report.unread.length })] : []),
      ...caveatsOf(report),
    ],
    sections: [
      { title: t("findings"), points: standing.length > 0 ? standing : [{ text: headlineOf(report) }] },
      ...closed.filter(({ points }) => points.length > 0),
      { title: t("coverage.title"), table: { header: [t("coverage.file"), t("coverage.column")], rows } },
    ],
  };
}
