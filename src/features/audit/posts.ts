import { cutTo } from "../../base/lists.ts";
import { shorten } from "../../base/wording.ts";
import { asLabel } from "../../cast/label.ts";
import { endButton } from "../../core/format/buttons.ts";
import { type Button, type Derived, type Notice, notice } from "../../core/log/entry.ts";
import { finalDocument, findingLine, pointLine, sidesOf, verdictText } from "./document.ts";
import { t } from "./lines.ts";
import { holdersOf, idOf, type Point } from "./points.ts";
import type { Report } from "./report.ts";
import type { Auditor } from "./rules.ts";
import type { AuditPlan, SeatAnswer } from "./stored.ts";

type Sources = Derived["sources"];

const LONGEST_LINE = 500;
const bullet = (text: string): string => `- ${asLabel(text, LONGEST_LINE)}`;

const steerButton = (): Button => ({
  label: t("button.steer"),
  command: "steer",
  ask: t("button.steer.ask"),
});
export const anotherRoundButton = (): Button => ({ label: t("button.anotherRound"), command: "steer" });
export const concludeButton = (): Button => ({ label: t("button.conclude"), command: "conclude" });

export function briefPost({ brief, rules, auditors, steering }: AuditPlan, sources: Sources): Notice {
  const { format, minRounds: least, rounds: most } = rules;
  const rounds =
    least === most ? t("brief.rounds", { count: most }) : t("brief.roundsRange", { least, most });
  const roles = auditors.flatMap(({ name, role }) => (role ? t("brief.role", { name, role }) : []));
  const lines = [
    `**${t("section.brief")}**`,
    ...brief.slice(0, 12).map(bullet),
    "",
    roles.length > 0
      ? t("brief.formatWithRoles", { format, rounds, roles })
      : t("brief.format", { format, rounds }),
  ];
  if (steering) return notice(lines.join("\n"), { sources });
  const buttons = [
    { label: t("button.auto"), command: "steer auto" },
    { label: t("button.active"), command: "steer active" },
  ];
  return notice([...lines, t("brief.question")].join("\n"), { buttons, sources });
}

/** What is posted under a seat's words. Agreeing with a finding is not worth a line each. */
export function opinionLines(
  { findings, blockers, votes }: SeatAnswer,
  points: Point[],
  seat: Auditor,
): string[] {
  const cast = votes.flatMap((vote) => {
    const point = points.find(({ id }) => id === idOf(vote.id));
    return point ? { ...vote, point, wasOwn: holdersOf(point).some((side) => side.seat === seat.code) } : [];
  });
  const agreed = cast
    .filter(({ holds, point }) => holds && point.finding)
    .map(({ point }) => `${point.id} (${shorten(point.claim, 40)})`);
  const lines = [
    ...blockers.map((claim) => t("turn.blocker", { claim })),
    ...findings.map(findingLine),
    ...cast
      .filter(({ holds, point }) => !holds || !point.finding)
      .map(({ holds, wasOwn, point, why }) => {
        const against = wasOwn ? "withdraws" : "rejects";
        return t(`turn.${holds ? "holds" : against}`, { id: point.id, claim: shorten(point.claim, 60), why });
      }),
    ...(agreed.length > 0 ? [t("turn.confirms", { points: agreed })] : []),
  ];
  return lines.length > 0 ? lines.map(bullet) : [t("turn.nothingNew")];
}

const disagreementLines = ({ disagreements }: Report): string[] =>
  disagreements.flatMap((point) => [
    bullet(pointLine(point)),
    ...sidesOf(point).map((side) => `  ${bullet(side)}`),
  ]);

const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? ["", `**${title}**`, ...lines] : [];

/** How a person gives a command to this audit. */
const command = (inShell: boolean, words: string): string =>
  inShell ? `\`partyline ask --resume DIR ${words}\`` : `\`@Party ${words}\``;

export function pausePost(inShell: boolean, report: Report, sources: Sources): Notice {
  const lines = [
    report.stop
      ? t("pause.stopped", { stopped: report.stopped })
      : t("pause.round", { round: report.rounds.length, count: report.findings.length }),
    ...disagreementLines(report),
    "",
    t("pause.choices", { steer: command(inShell, "steer TEXT"), conclude: command(inShell, "conclude") }),
  ];
  return notice(lines.join("\n"), {
    sources,
    buttons: inShell ? undefined : [steerButton(), anotherRoundButton(), concludeButton()],
  });
}

export function synthesisPost(report: Report, sources: Sources): Notice {
  const lines = [
    t("synthesis", { stopped: report.stopped }),
    ...section(t("section.tasks"), cutTo(report.tasks, 10, (more) => t("moreTasks", { more })).map(bullet)),
    ...section(t("section.disagreements"), disagreementLines(report)),
    ...section(t("section.notes"), report.notes.slice(0, 5).map(bullet)),
  ];
  return notice(lines.join("\n"), { sources, inTalk: true });
}

export function finalPost(inShell: boolean, report: Report, mayVetoAgain: boolean, sources: Sources): Notice {
  const { stop, findings, disagreements, warnings, vetoes } = report;
  const wasCutOff = stop === "round-cap" || stop === "budget";
  const offersVeto = mayVetoAgain && vetoes.length > 0;
  const counts = [
    t("result.findings", { count: findings.length }),
    t("result.disagreements", { count: disagreements.length }),
    t("result.warnings", { count: warnings.length }),
  ];
  const lines = [
    t("result.headline", { verdict: verdictText(report), counts, veto: report.veto }),
    wasCutOff && t("result.anotherRound", { stopped: report.stopped, command: command(inShell, "steer") }),
    offersVeto && t("result.secondVeto", { command: command(inShell, "veto") }),
  ];
  const buttons = [
    ...(wasCutOff ? [anotherRoundButton()] : []),
    ...(offersVeto ? [{ label: t("button.secondVeto"), command: "veto" }] : []),
    endButton(),
  ];
  const documents = [{ name: "final.md", text: finalDocument(report) }];
  return notice(lines.filter(Boolean).join("\n"), {
    sources,
    documents,
    buttons: inShell ? undefined : buttons,
    inTalk: true,
  });
}
