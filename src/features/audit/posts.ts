import { cutTo } from "../../base/lists.ts";
import { countOf, listOf, shorten } from "../../base/wording.ts";
import { asLabel } from "../../cast/label.ts";
import { endButton } from "../../core/format/buttons.ts";
import { type Button, type Derived, type Notice, notice } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { holdersOf, idOf, type Opinion, type Point } from "./board.ts";
import type { Charter } from "./brief.ts";
import { finalOf, findingLine, pointLine, sidesOf, verdictText } from "./final.ts";
import { isTerminal } from "./permits.ts";
import type { Report } from "./report.ts";
import { type Auditor, describeRounds } from "./rules.ts";

type Sources = Derived["sources"];

const LONGEST_LINE = 500;
const bullet = (text: string): string => `- ${asLabel(text, LONGEST_LINE)}`;

const STEER: Button = { label: "Steer", command: "steer", ask: "What should the auditors know or do?" };
export const ANOTHER_ROUND: Button = { label: "Another round", command: "steer" };
export const CONCLUDE: Button = { label: "Get the result", command: "conclude" };

export function briefPost({ brief, rules, auditors, steering }: Charter, sources: Sources): Notice {
  const roles = auditors.flatMap(({ name, role }) => (role ? `${name} as ${role}` : []));
  const lines = [
    "**Brief**",
    ...brief.slice(0, 12).map(bullet),
    "",
    `Format \`${rules.format}\`, ${describeRounds(rules)}${roles.length > 0 ? `, with ${listOf(roles)}` : ""}.`,
  ];
  if (steering) return notice(lines.join("\n"), { sources });
  const buttons = [
    { label: "Just the result", command: "steer auto" },
    { label: "I will steer", command: "steer active" },
  ];
  const question =
    "Do you want to steer after each round, or just get the result? To correct the brief, write here.";
  return notice([...lines, question].join("\n"), { buttons, sources });
}

/** What is posted under a seat's words. Agreeing with a finding is not worth a line each. */
export function opinionLines(
  { findings, blockers, votes }: Opinion,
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
    ...blockers.map((claim) => `**Blocker:** ${claim}`),
    ...findings.map(findingLine),
    ...cast
      .filter(({ holds, point }) => !holds || !point.finding)
      .map(({ holds, wasOwn, point, why }) => {
        const against = wasOwn ? "Withdraws" : "Rejects";
        return `${holds ? "Holds" : against} ${point.id} (${shorten(point.claim, 60)}): ${why}`;
      }),
    ...(agreed.length > 0 ? [`Confirms ${listOf(agreed)}.`] : []),
  ];
  return lines.length > 0 ? lines.map(bullet) : ["Nothing new to raise."];
}

const disagreementLines = ({ disagreements }: Report): string[] =>
  disagreements.flatMap((point) => [
    bullet(pointLine(point)),
    ...sidesOf(point).map((side) => `  ${bullet(side)}`),
  ]);

const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? ["", `**${title}**`, ...lines] : [];

/** How a person gives a command to this audit. */
const command = (room: Room, words: string): string =>
  isTerminal(room.place) ? `\`partyline ask --resume DIR ${words}\`` : `\`@Party ${words}\``;

export function pausePost(room: Room, report: Report, sources: Sources): Notice {
  const lines = [
    report.stop
      ? `**${report.stopped}** It waits for a moderator.`
      : `**Round ${report.rounds.length} is over**, with ${countOf(report.findings.length, "finding")} standing.`,
    ...disagreementLines(report),
    "",
    `Steer another round with ${command(room, "steer TEXT")}, or get the result as it stands with ${command(room, "conclude")}.`,
  ];
  return notice(lines.join("\n"), { sources, buttons: buttonsIn(room, [STEER, ANOTHER_ROUND, CONCLUDE]) });
}

export function synthesisPost(report: Report, sources: Sources): Notice {
  const lines = [
    `**Synthesis.** ${report.stopped}`,
    ...section("Tasks", cutTo(report.tasks, 10, (more) => `And ${more} more in final.md.`).map(bullet)),
    ...section("Open disagreements", disagreementLines(report)),
    ...section("Moderator notes", report.notes.slice(0, 5).map(bullet)),
  ];
  return notice(lines.join("\n"), { sources, inTalk: true });
}

export function finalPost(room: Room, report: Report, mayVetoAgain: boolean, sources: Sources): Notice {
  const { stop, findings, disagreements, warnings, vetoes } = report;
  const wasCutOff = stop === "round-cap" || stop === "budget";
  const offersVeto = mayVetoAgain && vetoes.length > 0;
  const counts = [
    countOf(findings.length, "finding"),
    countOf(disagreements.length, "open disagreement"),
    countOf(warnings.length, "warning"),
  ];
  const lines = [
    `**${verdictText(report)}.** ${listOf(counts)}. ${report.veto}`,
    wasCutOff && `${report.stopped} For another round: ${command(room, "steer")}.`,
    offersVeto && `For a revised synthesis and a second veto round: ${command(room, "veto")}.`,
  ];
  const buttons = [
    ...(wasCutOff ? [ANOTHER_ROUND] : []),
    ...(offersVeto ? [{ label: "Second veto round", command: "veto" }] : []),
    endButton(),
  ];
  const documents = [{ name: "final.md", text: finalOf(report) }];
  return notice(lines.filter(Boolean).join("\n"), {
    sources,
    documents,
    buttons: buttonsIn(room, buttons),
    inTalk: true,
  });
}

const buttonsIn = (room: Room, buttons: Button[]): Button[] | undefined =>
  isTerminal(room.place) ? undefined : buttons;
