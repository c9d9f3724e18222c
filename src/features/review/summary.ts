import { countOf, listOf, shorten } from "../../base/wording.ts";
import { markdownCode } from "../../record/escape.ts";
import type { FormatReport, Section } from "../../record/format-report.ts";
import type { Finding } from "./findings.ts";
import { isComplete, type Judged, type Report } from "./report.ts";

const MOST_IN_THREAD = 8;
const MOST_NAMES = 8;

const placeOf = ({ file, line, removed }: Finding): string => `${file}:${line}${removed ? " (removed)" : ""}`;

function creditOf({ raisedBy, disputes, severity, mildest = severity }: Judged): string {
  const range = mildest === severity ? "" : `, who rated it from ${mildest} to ${severity}`;
  const raised = `Raised ${raisedBy.length > 1 ? "independently " : ""}by ${listOf(raisedBy)}${range}.`;
  const disputed = disputes.map(({ by, position, reason }) => `Disputed by ${by} as ${position}: ${reason}`);
  return [raised, ...disputed].join(" ");
}

function headlineOf(report: Report): string {
  const { findings, fixed, parts, read } = report;
  if (report.sameLines && findings.length === 0) return "Nothing to review: no line changed";
  if (parts === 0 || read.length + findings.length === 0) return "Nothing was reviewed";
  const having = (status: Judged["status"]): number =>
    findings.filter((each) => each.status === status).length;
  const disputed = findings.filter(({ disputes }) => disputes.length > 0).length;
  const total = findings.length === 0 ? "no findings" : countOf(findings.length, "finding");
  const isFollowUp = fixed.length + having("still open") > 0;
  const counts = isFollowUp
    ? `${fixed.length} fixed, ${having("still open")} still open, ${having("new")} new`
    : total;
  return `${isComplete(report) ? "Review" : "Incomplete review"}: ${counts}${disputed ? `, ${disputed} disputed` : ""}`;
}

const caveatsOf = ({ failures, dropped, worstDropped }: Report): string[] => [
  ...(failures.length > 0 ? [`${listOf(failures)}.`] : []),
  ...(dropped > 0
    ? [
        `Dropped ${countOf(dropped, "finding")} whose quote is not in the code${worstDropped ? ` (at worst ${worstDropped})` : ""}.`,
      ]
    : []),
];

const code = (text: string): string => markdownCode(shorten(text, 160));

const linkTo = (finding: Finding): string =>
  finding.link ? `[${code(placeOf(finding))}](${finding.link})` : code(placeOf(finding));

function firstOf(items: string[], most = MOST_NAMES): string {
  const rest = items.length - most;
  return items.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more, listed in the record` : "");
}

/** The host's post. Each list is cut to what a thread can bear; the record has all of it. */
export function summaryOf(report: Report): string {
  const { findings, fixed, withdrawn, read, skipped, unread, parts } = report;
  const shown = findings.slice(0, MOST_IN_THREAD).map((finding, index) => {
    const tags = [finding.severity, finding.status].filter(Boolean).join(", ");
    return [
      `**${index + 1}. ${tags[0]?.toUpperCase()}${tags.slice(1)}** · ${linkTo(finding)} · ${shorten(finding.claim, 400)}`,
      `> ${code(finding.quote)}`,
      "",
      `Fix: ${shorten(finding.fix, 400)}`,
      shorten(creditOf(finding), 800),
    ].join("\n");
  });
  const brief = (finding: Finding): string => `${linkTo(finding)} (${shorten(finding.claim, 80)})`;
  const withReason = ({ file, reason }: Report["unread"][number]): string => `${code(file)} (${reason})`;
  const lists: [string, string[]][] = [
    ["Also", findings.slice(MOST_IN_THREAD).map(brief)],
    ["Fixed", fixed.map(brief)],
    ["Withdrawn in the clash", withdrawn.map(brief)],
    [`Read${parts > 1 ? ` in ${parts} parts` : ""}`, read.map(code)],
    ["Skipped", skipped.map(withReason)],
    ["Not read", unread.map(withReason)],
  ];
  const footer = lists.flatMap(([label, items]) =>
    items.length > 0 ? `**${label}:** ${firstOf(items)}` : [],
  );
  return [`**${headlineOf(report)}**`, ...shown, [...footer, ...caveatsOf(report)].join("\n")]
    .join("\n\n")
    .trim();
}

export function formatReportOf(report: Report): FormatReport {
  const point = (finding: Finding, ...more: string[]): NonNullable<Section["points"]>[number] => ({
    text: [`${placeOf(finding)}, ${finding.severity}: ${finding.claim}`, ...more].join(" "),
    link: finding.link,
    quote: finding.quote,
    code: true,
  });
  const standing = report.findings.map((finding) =>
    point(
      finding,
      `Fix: ${finding.fix}`,
      creditOf(finding),
      ...(finding.status ? [`(${finding.status})`] : []),
      ...(finding.alsoClaimed?.length ? [`Also put as: ${finding.alsoClaimed.join(" ")}`] : []),
    ),
  );
  const rows = [
    ...report.read.map((file) => [file, "read"]),
    ...report.skipped.map(({ file, reason }) => [file, `skipped: ${reason}`]),
    ...report.unread.map(({ file, reason }) => [file, `not read: ${reason}`]),
  ];
  const closed = [
    { title: "Fixed", points: report.fixed.map((finding) => point(finding)) },
    { title: "Withdrawn in the clash", points: report.withdrawn.map((finding) => point(finding)) },
  ];
  const { findings, fixed, withdrawn, dropped, worstDropped, sameLines: _sameLines, ...coverage } = report;
  return {
    data: { findings, fixed, withdrawn, dropped, worstDropped, coverage },
    caveats: [
      ...(report.unread.length > 0 ? [`${countOf(report.unread.length, "file")} could not be read.`] : []),
      ...caveatsOf(report),
    ],
    sections: [
      { title: "Findings", points: standing.length > 0 ? standing : [{ text: `${headlineOf(report)}.` }] },
      ...closed.filter(({ points }) => points.length > 0),
      { title: "What was read", table: { header: ["File", "Coverage"], rows } },
    ],
  };
}
