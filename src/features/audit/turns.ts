import { z } from "zod";
import { faceOf } from "../../cast/cast.ts";
import type { NewEntry } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { ownTurn } from "../../core/steps/speak.ts";
import type { StepContext } from "../../core/steps/step.ts";
import { anonymised } from "../../debate/blind.ts";
import type { DebateTurn } from "../../debate/rounds.ts";
import { quoteFinder } from "../../material/diff-quotes.ts";
import { readSource } from "../../material/diff.ts";
import { readText } from "../../material/repository-tools.ts";
import { boardOf, type Finding, type Opinion, opinionSchema, type Point } from "./board.ts";
import { type Conditions, courseAfter } from "./course.ts";
import type { Examiner } from "./examiner.ts";
import { claimLine } from "./final.ts";
import { droppedBy, timeEntry } from "./incidents.ts";
import type { Paper } from "./papers.ts";
import { opinionLines } from "./posts.ts";
import { prompt } from "./prompts.ts";
import type { Auditor } from "./rules.ts";

/** `via` is the model or the transport that gave it. */
export const Given = opinionSchema.extend({ via: z.string() });
export type Given = Opinion & { via: string };

/** One seat's turn in a round. */
export async function takeTurn(
  { room, examiner, conditions }: { room: Room; examiner: Examiner; conditions: Conditions },
  { seat, rounds }: DebateTurn<Auditor, Given>,
  context: StepContext,
): Promise<{ answer: Given; entries: NewEntry[] }> {
  const points = boardOf(rounds, droppedBy(conditions.incidents, rounds.at(-1)?.endedAt ?? 0));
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
    later: examiner.later,
  });
  const began = Date.now();
  const deadline = began + courseAfter(rounds, conditions).leftMs;
  try {
    return await examiner.atSite(context, async (site) => {
      const question = { schema: opinionSchema, task, said: saidBy(seat, rounds), deadline };
      const { answer, via } = await examiner.ask(seat, question, site, context);
      const findings = await Promise.all(
        answer.findings.map((finding) => checked(finding, site.folder, examiner.papers)),
      );
      const given = { ...answer, findings, via };
      return { answer: given, entries: [postOf(room, seat, answer.say, opinionLines(given, points, seat))] };
    });
  } finally {
    // A timer can fire a millisecond early, and a turn that the budget ended must have used it up.
    await context.append(timeEntry(rounds.length, seat.code, Date.now() - began + 1));
  }
}

export const saidBy = (seat: Auditor, rounds: DebateTurn<Auditor, Opinion>["rounds"]): string[] =>
  rounds.flatMap(({ answers }) =>
    answers.filter((each) => each.seat.code === seat.code).map(({ answer }) => answer.say),
  );

export function postOf(room: Room, seat: Auditor, say: string, lines: string[]): NewEntry {
  const words = ownTurn(room, seat.persona, say)[0]?.text;
  return {
    type: "said",
    speaker: faceOf(seat.persona),
    text: [words, lines.join("\n")].filter(Boolean).join("\n\n"),
  };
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
async function checked(finding: Finding, folder: string, papers: Paper[]): Promise<Finding> {
  if (!finding.quote.trim()) return finding;
  const text = await readText(folder, finding.file).catch(() => undefined);
  const inFile = text === undefined ? undefined : quoteFinder([readSource(text, finding.file)])(finding);
  const found = inFile ?? quoteFinder(papers.flatMap((paper) => paper.code()))(finding);
  return found ? { ...finding, line: found.line } : { ...finding, unverified: true };
}
