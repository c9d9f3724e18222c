import { markdownCode } from "../../base/code-span.ts";
import { shorten } from "../../base/wording.ts";
import { severityName } from "../../debate/findings.ts";
import type { FormatReport, Section } from "../../record/format-report.ts";
import type { Finding } from "./findings.ts";
import { t } from "./lines.ts";
import { isComplete, type Judged, type Report } from "./report.ts";

const MOST_IN_THREAD = 8;
const MOST_NAMES = 8;

const placeOf = ({ file, line, removed }: Finding): string =>
  removed ? t("removedLine", { place: `${file}:${line}` }) : `${file}:${line}`;

const statusOf = ({ status }: Judged): string | undefined =>
  status && t(status === "new" ? "new" : "stillOpen");

function creditOf({ raisedBy: names, disputes, severity, mildest = severity }: Judged): string {
  const by = { count: names.length, names };
  const raised =
    mildest === severity
      ? t("raised", by)
      : t("raisedAndRated", { ...by, mildest: severityName(mildest), worst: severityName(severity) });
  const disputed = disputes.map(({ by: name, position, reason }) =>
    t(`disputed.${position}`, { name, reason }),
  );
  return [raised, ...disputed].join(" ");
}

function headlineOf(report: Report): string {
  const { findings, fixed, parts, read } = report;
  if (report.sameLines && findings.length === 0) return t("sameLines");
  if (parts === 0 || read.length + findings.length === 0) return t("nothingRead");
  const fresh = findings.filter(({ status }) => status === "new").length;
  const open = findings.filter(({ status }) => status).length - fresh;
  const disputed = findings.filter(({ disputes }) => disputes.length > 0).length;
  const total = findings.length === 0 ? t("noFindings") : t("total", { count: findings.length });
  const counts = fixed.length + open > 0 ? t("sinceLast", { fixed: fixed.length, open, fresh }) : total;
  return t(isComplete(report) ? "complete" : "incomplete", {
    counts: disputed ? t("withDisputed", { counts, disputed }) : counts,
  });
}

function caveatsOf({ failures, dropped: count, worstDropped }: Report): string[] {
  const dropped = worstDropped
    ? t("droppedAtWorst", { count, severity: severityName(worstDropped) })
    : t("dropped", { count });
  return [...(failures.length > 0 ? [t("failures", { failures })] : []), ...(count > 0 ? [dropped] : [])];
}

const code = (text: string): string => markdownCode(shorten(text, 160));

const linkTo = (finding: Finding): string =>
  finding.link ? `[${code(placeOf(finding))}](${finding.link})` : code(placeOf(finding));

function firstOf(all: string[]): string {
  const items = all.slice(0, MOST_NAMES).join(", ");
  return all.length > MOST_NAMES ? t("andMore", { items, more: all.length - MOST_NAMES }) : items;
}

/** The host's post. Each list is cut to what a thread can bear; the record has all of it. */
export function summaryOf(report: Report): string {
  const { findings, fixed, withdrawn, read, skipped, unread, parts } = report;
  const shown = findings.slice(0, MOST_IN_THREAD).map((finding, index) => {
    const tags = [severityName(finding.severity), statusOf(finding)].filter(Boolean).join(", ");
    return [
      `**${index + 1}. ${tags[0]?.toUpperCase()}${tags.slice(1)}** · ${linkTo(finding)} · ${shorten(finding.claim, 400)}`,
      `> ${code(finding.quote)}`,
      "",
      t("fix", { fix: shorten(finding.fix, 400) }),
      shorten(creditOf(finding), 800),
    ].join("\n");
  });
  const brief = (finding: Finding): string => `${linkTo(finding)} (${shorten(finding.claim, 80)})`;
  const withReason = ({ file, reason }: Report["unread"][number]): string => `${code(file)} (${reason})`;
  const lists: [string, string[]][] = [
    [t("also"), findings.slice(MOST_IN_THREAD).map(brief)],
    [t("fixed"), fixed.map(brief)],
    [t("withdrawn"), withdrawn.map(brief)],
    [parts > 1 ? t("readInParts", { parts }) : t("read"), read.map(code)],
    [t("skipped"), skipped.map(withReason)],
    [t("unread"), unread.map(withReason)],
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
    text: [`${placeOf(finding)}, ${severityName(finding.severity)}: ${finding.claim}`, ...more].join(" "),
    link: finding.link,
    quote: finding.quote,
    code: true,
  });
  const standing = report.findings.map((finding) =>
    point(
      finding,
      t("fix", { fix: finding.fix }),
      creditOf(finding),
      ...(finding.status ? [`(${statusOf(finding)})`] : []),
      ...(finding.alsoClaimed?.length ? [t("alsoClaimed", { claims: finding.alsoClaimed.join(" ") })] : []),
    ),
  );
  const rows = [
    ...report.read.map((file) => [file, t("coverage.read")]),
    ...report.skipped.map(({ file, reason }) => [file, t("coverage.skipped", { reason })]),
    ...report.unread.map(({ file, reason }) => [file, t("coverage.unread", { reason })]),
  ];
  const closed = [
    { title: t("fixed"), points: report.fixed.map((finding) => point(finding)) },
    { title: t("withdrawn"), points: report.withdrawn.map((finding) => point(finding)) },
  ];
  const { findings, fixed, withdrawn, dropped, worstDropped, sameLines: _sameLines, ...coverage } = report;
  return {
    data: { findings, fixed, withdrawn, dropped, worstDropped, coverage },
    caveats: [
      ...(report.unread.length > 0 ? [t("filesUnread", { count: report.unread.length })] : []),
      ...caveatsOf(report),
    ],
    sections: [
      { title: t("findings"), points: standing.length > 0 ? standing : [{ text: `${headlineOf(report)}.` }] },
      ...closed.filter(({ points }) => points.length > 0),
      { title: t("coverage.title"), table: { header: [t("coverage.file"), t("coverage.column")], rows } },
    ],
  };
}
