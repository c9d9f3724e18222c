import { messageOf } from "../../base/problem.ts";
import type { NewEntry } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import type { StepContext } from "../../core/steps/step.ts";
import { isFatal } from "./incidents.ts";
import { t } from "./lines.ts";
import { type AuditRound, idOf, type Point } from "./points.ts";
import { prompt } from "./prompts.ts";
import type { Auditor } from "./rules.ts";
import type { SeatCaller } from "./seat-caller.ts";
import { Synthesis, Veto } from "./stored.ts";
import { pointText, postOf, saidBy } from "./turns.ts";

const synthesisSchema = Synthesis.omit({ failure: true });

export async function synthesise(
  caller: SeatCaller,
  points: Point[],
  vetoes: string[],
  context: StepContext,
): Promise<Synthesis> {
  const task = prompt("synthesis", {
    points: points.map((point) => material("point", pointText(point))).join("\n"),
    later: caller.laterMessages,
    vetoes: vetoes.map((text) => material("veto", text)).join("\n"),
  });
  try {
    const written = await caller.withCopies(context, (copies) =>
      context.answer(synthesisSchema, { role: "record", task, ...caller.readAccess(copies) }),
    );
    return {
      ...written,
      tasks: written.tasks.map(({ text, findings }) => ({ text, findings: findings.map(idOf) })),
    };
  } catch (error) {
    if (isFatal(error, context.signal)) throw error;
    return { spec: [], tasks: [], notes: [], failure: messageOf(error) };
  }
}

export async function askForVeto(
  { room, caller, seat, rounds }: { room: Room; caller: SeatCaller; seat: Auditor; rounds: AuditRound[] },
  { draft, deadline }: { draft: string; deadline: number },
  context: StepContext,
): Promise<{ answer: Veto; entries: NewEntry[] }> {
  const task = prompt("veto", { synthesis: material("synthesis", draft), later: caller.laterMessages });
  const question = { schema: Veto, task, said: saidBy(seat, rounds), deadline };
  const { answer } = await caller.withCopies(context, (copies) =>
    caller.ask(seat, question, copies, context),
  );
  // Assent is not worth a post each: the result names who gave it.
  return {
    answer,
    entries: answer.veto ? [postOf(room, seat, answer.say, [t("turn.veto")])] : [],
  };
}
