import { paragraphs } from "../../base/wording.ts";
import type { NewEntry } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import { ownTurn, said } from "../../core/steps/speak.ts";
import type { StepContext } from "../../core/steps/step.ts";
import { anonymised } from "../../debate/blind.ts";
import type { Answered, DebateTurn } from "../../debate/rounds.ts";
import { quoteFinder } from "../../material/diff-quotes.ts";
import { readSource } from "../../material/diff.ts";
import { readText } from "../../material/tree.ts";
import { claimLine } from "./document.ts";
import { droppedBy, timeEntry } from "./incidents.ts";
import { t } from "./lines.ts";
import { type Conditions, nextRoundAfter } from "./next-round.ts";
import { standingPoints, type AuditRound, type Point } from "./points.ts";
import { opinionLines } from "./posts.ts";
import { prompt } from "./prompts.ts";
import type { RequestFile } from "./request-files.ts";
import type { Auditor } from "./rules.ts";
import type { SeatCaller } from "./seat-caller.ts";
import { type Finding, Opinion, type SeatAnswer, Veto } from "./stored.ts";

/** One seat's turn in a round. */
export async function takeTurn(
  caller: SeatCaller,
  conditions: Conditions,
  { seat, rounds }: DebateTurn<Auditor, SeatAnswer>,
  context: StepContext,
): Promise<Answered<SeatAnswer>> {
  const points = standingPoints(rounds, droppedBy(conditions.incidents, rounds.at(-1)?.endedAt ?? 0));
  const names = conditions.auditors.map(({ name }) => name);
  const shown = anonymised(
    "point",
    points.map((point) => pointText(point, seat)),
    names,
    `${rounds.length}/${seat.code}`,
  );
  const critique = shown ? prompt("critique", { points: shown }) : prompt("no-points");
  const stage = rounds.length === 0 ? prompt("blind") : critique;
  const task = prompt("turn", {
    role: seat.role ? prompt(`role-${seat.role}`) : "",
    stage,
    later: caller.laterMessages,
  });
  const began = Date.now();
  const deadline = began + nextRoundAfter(rounds, conditions).leftMs;
  try {
    return await caller.withCopies(context, async (copies) => {
      const question = { schema: Opinion, task, said: saidBy(seat, rounds), deadline };
      const { answer, via } = await caller.ask(seat, question, copies, context);
      const findings = await Promise.all(
        answer.findings.map((finding) => checked(finding, copies.folder, caller.requestFiles)),
      );
      const given = { ...answer, findings, via };
      const post = postOf(caller.room, seat, answer.say, opinionLines(given, points, seat));
      return { answer: given, entries: [post] };
    });
  } finally {
    // A timer can fire a millisecond early, and a turn that the budget ended must have used it up.
    await context.append(timeEntry(rounds.length, seat.code, Date.now() - began + 1));
  }
}

export async function askForVeto(
  caller: SeatCaller,
  { seat, rounds }: DebateTurn<Auditor, SeatAnswer>,
  { draft, deadline }: { draft: string; deadline: number },
  context: StepContext,
): Promise<Answered<Veto>> {
  const task = prompt("veto", { synthesis: material("synthesis", draft), later: caller.laterMessages });
  const question = { schema: Veto, task, said: saidBy(seat, rounds), deadline };
  const { answer } = await caller.withCopies(context, (copies) =>
    caller.ask(seat, question, copies, context),
  );
  // Assent is not worth a post each: the result names who gave it.
  return { answer, entries: answer.veto ? [postOf(caller.room, seat, answer.say, [t("turn.veto")])] : [] };
}

const saidBy = (seat: Auditor, rounds: AuditRound[]): string[] =>
  rounds.flatMap(({ answers }) =>
    answers.filter((each) => each.seat.code === seat.code).map(({ answer }) => answer.say),
  );

function postOf(room: Room, seat: Auditor, say: string, lines: string[]): NewEntry {
  const words = ownTurn(room, seat.persona, say)[0]?.text;
  return said(seat.persona, paragraphs(words, lines.join("\n")));
}

/** A point with the arguments on it. With a `reader` it names nobody, and marks what is the reader's own. */
export function pointText({ id, claim, finding, sides }: Point, reader?: Auditor): string {
  const argued = sides.flatMap(({ seat, holds, words }) => {
    const isOwn = seat === reader?.code;
    if (isOwn) return `You say that it ${holds ? "holds" : "does not hold"}: ${words}`;
    return words === claim ? [] : `${holds ? "For" : "Against"}: ${words}`;
  });
  const evidence = finding ? [`Quote: ${finding.quote}`, `Fix: ${finding.fix}`] : [];
  return [`${id}: ${claimLine({ claim, finding })}`, ...evidence, ...argued].join("\n");
}

/** Puts a finding at the line where its quote really is, or marks that it is nowhere. */
async function checked(finding: Finding, folder: string, requestFiles: RequestFile[]): Promise<Finding> {
  if (!finding.quote.trim()) return finding;
  const text = await readText(folder, finding.file).catch(() => undefined);
  const inFile = text === undefined ? undefined : quoteFinder([readSource(text, finding.file)])(finding);
  const found = inFile ?? quoteFinder(requestFiles.flatMap((file) => file.code()))(finding);
  return found ? { ...finding, line: found.line } : { ...finding, unverified: true };
}
