import { markdownCode } from "../../base/code-span.ts";
import { bullets, shorten } from "../../base/wording.ts";
import { severityName } from "../../debate/findings.ts";
import { markdownTable, markdownText, quoteUnder } from "../../record/escape.ts";
import type { FormatReport, Section } from "../../record/format-report.ts";
import { t } from "./lines.ts";
import type { Point } from "./points.ts";
import type { Report } from "./report.ts";
import type { Finding } from "./stored.ts";

export function verdictText({ verdict, degraded, finished }: Report): string {
  const text = t(`verdict.${finished ? verdict : "unfinished"}`);
  return degraded ? t("verdict.degraded", { verdict: text }) : text;
}

export function findingLine({ severity, file, line, claim, unverified }: Finding): string {
  const place = file.trim() && `, ${markdownCode(shorten(file, 200) + (line > 0 ? `:${line}` : ""))}`;
  const finding = severityName(severity) + place;
  return `${unverified ? t("point.unverified", { finding }) : finding}: ${claim}`;
}

/** Each side's own words on a point. */
export const sidesOf = ({ sides, claim }: Point): string[] =>
  sides.map(({ name, holds, words }) => {
    const side = holds ? "side.holds" : "side.rejects";
    return words === claim ? t(side, { name }) : t(`${side}Saying`, { name, words });
  });

export const claimLine = ({ claim, finding }: Pick<Point, "claim" | "finding">): string =>
  finding ? findingLine(finding) : t("point.blocker", { claim });

export const pointLine = (point: Point): string => `${point.id}, ${claimLine(point)}`;

/** A point with the other claims that were taken for it, less those that are `shown` beside it. */
function inEveryWording(point: Point, shown: string[] = []): string {
  const claims = point.alsoClaimed.filter((claim) => !shown.includes(claim)).join(" ");
  return claims ? t("point.alsoClaimed", { point: pointLine(point), claims }) : pointLine(point);
}

const listed = (title: string, lines: string[]): Section => ({
  title,
  points: (lines.length > 0 ? lines : [t("none")]).map((text) => ({ text })),
});

/** What the seats are asked to veto. */
const synthesisOf = (report: Report): Section[] => [
  listed(t("section.spec"), report.spec),
  listed(t("section.tasks"), report.tasks),
  listed(t("section.disagreements"), [
    ...report.disagreements.map(
      (point) =>
        `${inEveryWording(
          point,
          point.sides.map(({ words }) => words),
        )} — ${sidesOf(point).join(" ")}`,
    ),
    ...report.vetoes.map(({ name, say }) => t("side.vetoes", { name, words: say })),
  ]),
  {
    title: t("section.findings"),
    points: report.findings.map((point) => ({
      text: inEveryWording(point),
      quote: point.finding?.quote || undefined,
      code: true,
    })),
  },
  listed(t("section.notes"), report.notes),
];

function sectionsOf(report: Report): Section[] {
  const { agents, rounds } = report;
  const seats = agents.map(({ name, role = "", outside, via, state }) => [
    name,
    role,
    outside ? t("seat.outside") : t("seat.persona"),
    via.length > 0
      ? via.reduce((before, after) => t("seat.then", { before, after }))
      : t("seat.neverAnswered"),
    state,
  ]);
  return [
    listed(t("section.brief"), report.brief),
    ...synthesisOf(report),
    {
      title: t("section.agents"),
      table: {
        header: [t("column.name"), t("column.role"), t("column.seat"), t("column.via"), t("column.failures")],
        rows: seats,
      },
    },
    {
      title: t("section.rounds"),
      table: {
        header: [t("column.round"), ...agents.map(({ name }) => name)],
        rows: rounds.map((positions, index) => [
          String(index + 1),
          ...positions.map((position) => position ?? t("position.absent")),
        ]),
      },
    },
    listed(t("section.stopped"), [report.stopped]),
    listed(t("section.veto"), [report.veto]),
    listed(t("section.warnings"), report.warnings),
  ];
}

function markdownOf({ title, points = [], table }: Section): string {
  const items = points.map((point) => markdownText(point.text) + quoteUnder(point));
  return `## ${title}\n\n${table ? markdownTable(table) : bullets(items.length > 0 ? items : [t("none")])}`;
}

export const draftOf = (report: Report): string => synthesisOf(report).map(markdownOf).join("\n\n");

export function finalDocument(report: Report): string {
  const { title, format, repository } = report;
  const verdict = verdictText(report);
  const summary = repository
    ? t("document.summary", { verdict, format, repository: markdownText(repository) })
    : t("document.summaryWithoutRepository", { verdict, format });
  const head = `# ${t("document.title", { title: markdownText(title) })}

${summary}`;
  return `${[head, ...sectionsOf(report).map(markdownOf)].join("\n\n")}\n`;
}

export const formatReportOf = (report: Report): FormatReport => ({
  data: { audit: report },
  sections: sectionsOf(report).filter(({ points, table }) => table ?? points?.length),
  caveats: [t("document.caveat", { verdict: verdictText(report), stopped: report.stopped })],
  movements: [
    {
      title: report.title,
      rounds: report.rounds.map((_, index) => t("round", { round: index + 1 })),
      rows: report.agents.map(({ name }, seat) => ({
        name,
        positions: report.rounds.map((round) => round[seat] ?? null),
      })),
    },
  ],
});
