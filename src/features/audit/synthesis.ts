import { messageOf } from "../../base/problem.ts";
import { material } from "../../core/steps/material.ts";
import type { StepContext } from "../../core/steps/step.ts";
import { isFatal } from "./incidents.ts";
import { idOf, type Point } from "./points.ts";
import { prompt } from "./prompts.ts";
import type { SeatCaller } from "./seat-caller.ts";
import { Synthesis } from "./stored.ts";
import { pointText } from "./turns.ts";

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
