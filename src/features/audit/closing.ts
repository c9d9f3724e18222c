import { z } from "zod";
import type { NewEntry } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import type { StepContext } from "../../core/steps/step.ts";
import { type AuditRound, idOf, type Point } from "./board.ts";
import type { Examiner } from "./examiner.ts";
import { isFatal } from "./incidents.ts";
import { prompt } from "./prompts.ts";
import type { Auditor } from "./rules.ts";
import { pointText, postOf, saidBy } from "./turns.ts";

const synthesisSchema = z.object({
  spec: z.array(z.string()),
  tasks: z.array(z.object({ text: z.string(), findings: z.array(z.string()) })),
  notes: z.array(z.string()),
});

/** The host's part of the result. Code adds the disagreements, so the host cannot leave one out. */
export type Synthesis = z.infer<typeof synthesisSchema> & { failure?: string };

export const Veto = z.object({ veto: z.boolean(), say: z.string() });
export type Veto = z.infer<typeof Veto>;

export async function synthesise(
  examiner: Examiner,
  points: Point[],
  vetoes: string[],
  context: StepContext,
): Promise<Synthesis> {
  const task = prompt("synthesis", {
    points: points.map((point) => material("point", pointText(point))).join("\n"),
    later: examiner.later,
    vetoes: vetoes.map((text) => material("veto", text)).join("\n"),
  });
  try {
    const written = await examiner.atSite(context, (site) =>
      context.answer(synthesisSchema, { role: "record", task, ...examiner.reading(site) }),
    );
    return {
      ...written,
      tasks: written.tasks.map(({ text, findings }) => ({ text, findings: findings.map(idOf) })),
    };
  } catch (error) {
    if (isFatal(error, context.signal)) throw error;
    return { spec: [], tasks: [], notes: [], failure: (error as Error).message };
  }
}

export async function askForVeto(
  { room, examiner, seat, rounds }: { room: Room; examiner: Examiner; seat: Auditor; rounds: AuditRound[] },
  { draft, deadline }: { draft: string; deadline: number },
  context: StepContext,
): Promise<{ answer: Veto; entries: NewEntry[] }> {
  const task = prompt("veto", { synthesis: material("synthesis", draft), later: examiner.later });
  const question = { schema: Veto, task, said: saidBy(seat, rounds), deadline };
  const { answer } = await examiner.atSite(context, (site) => examiner.ask(seat, question, site, context));
  // Assent is not worth a post each: the result names who gave it.
  return {
    answer,
    entries: answer.veto ? [postOf(room, seat, answer.say, ["**I veto this synthesis.**"])] : [],
  };
}
