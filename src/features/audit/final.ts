import { bullets, shorten } from "../../base/wording.ts";
import type { Verdict } from "../../debate/verdict.ts";
import { markdownTable, markdownText } from "../../record/escape.ts";
import type { FormatReport, Section } from "../../record/format-report.ts";
import type { Finding, Point } from "./board.ts";
import type { Report } from "./report.ts";

const VERDICTS: Record<Verdict, string> = {
  consensus: "Consensus",
  partial: "Partial agreement",
  deadlock: "No agreement",
  insufficient: "No verdict",
};

export const verdictText = ({ verdict, degraded, finished }: Report): string =>
  `${finished ? VERDICTS[verdict] : "Not finished"}${degraded ? " (degraded)" : ""}`;

export function findingLine({ severity, file, line, claim, unverified }: Finding): string {
  const where =
    file.trim() && `, \`${shorten(file.replaceAll("`", "'"), 200)}${line > 0 ? `:${line}` : ""}\``;
  return `${severity}${where}${unverified ? " (quote not found)" : ""}: ${claim}`;
}

/** Each side's own words on a point. */
export const sidesOf = ({ sides, claim }: Point): string[] =>
  sides.map(
    ({ name, holds, words }) =>
      `${name} ${holds ? "holds it" : "rejects it"}${words === claim ? "." : `: "${words}"`}`,
  );

export const claimLine = ({ claim, finding }: Pick<Point, "claim" | "finding">): string =>
  finding ? findingLine(finding) : `blocker: ${claim}`;

export const pointLine = (point: Point): string => `${point.id}, ${claimLine(point)}`;

const listed = (title: string, lines: string[]): Section => ({
  title,
  points: (lines.length > 0 ? lines : ["None."]).map((text) => ({ text })),
});

/** What the seats are asked to veto. */
const synthesisOf = (report: Report): Section[] => [
  listed("Spec", report.spec),
  listed("Tasks", report.tasks),
  listed("Open disagreements", [
    ...report.disagreements.map((point) => `${pointLine(point)} — ${sidesOf(point).join(" ")}`),
    ...report.vetoes.map(({ name, say }) => `${name} vetoes the synthesis: "${say}"`),
  ]),
  {
    title: "Findings",
    points: report.findings.map((point) => ({
      text: pointLine(point),
      quote: point.finding?.quote || undefined,
      code: true,
    })),
  },
  listed("Moderator notes", report.notes),
];

function sectionsOf(report: Report): Section[] {
  const { agents, rounds } = report;
  const seats = agents.map(({ name, role = "", outside, via, state }) => [
    name,
    role,
    outside ? "outside agent" : "persona",
    via.join(", then ") || "never answered",
    state,
  ]);
  return [
    listed("Brief", report.brief),
    ...synthesisOf(report),
    {
      title: "Agents and transports",
      table: { header: ["Name", "Role", "Seat", "Model or transport", "Failures"], rows: seats },
    },
    {
      title: "Rounds",
      table: {
        header: ["Round", ...agents.map(({ name }) => name)],
        rows: rounds.map((positions, index) => [
          String(index + 1),
          ...positions.map((position) => position ?? "absent"),
        ]),
      },
    },
    listed("Why it stopped", [report.stopped]),
    listed("Veto", [report.veto]),
    listed("Warnings", report.warnings),
  ];
}

function markdownOf({ title, points = [], table }: Section): string {
  const items = points.map(
    ({ text, quote }) => markdownText(text) + (quote ? `\n  > ${markdownText(quote)}` : ""),
  );
  return `## ${title}\n\n${table ? markdownTable(table) : bullets(items) || "- None."}`;
}

export const draftOf = (report: Report): string => synthesisOf(report).map(markdownOf).join("\n\n");

export function finalOf(report: Report): string {
  const where = report.repository
    ? `Repository: ${markdownText(report.repository)}.`
    : "No repository was read.";
  const head = `# Audit: ${markdownText(report.title)}\n\n**${verdictText(report)}.** Format: ${report.format}. ${where}`;
  return `${[head, ...sectionsOf(report).map(markdownOf)].join("\n\n")}\n`;
}

export const formatReportOf = (report: Report): FormatReport => ({
  data: { audit: report },
  sections: sectionsOf(report).filter(({ points, table }) => table ?? points?.length),
  caveats: [`${verdictText(report)}. ${report.stopped}`],
  movements: [
    {
      title: report.title,
      rounds: report.rounds.map((_, index) => `Round ${index + 1}`),
      rows: report.agents.map(({ name }, seat) => ({
        name,
        positions: report.rounds.map((round) => round[seat] ?? null),
      })),
    },
  ],
});
