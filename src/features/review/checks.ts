import { z } from "zod";
import { portionsOf } from "../../base/lists.ts";
import type { Room } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import type { StepContext } from "../../core/steps/step.ts";
import { Severity } from "../../debate/findings.ts";
import { type Part, partsOf } from "../../material/diff-parts.ts";
import { ModelError } from "../../models/call.ts";
import type { Code, Review } from "./code.ts";
import { answerOn, type Finding, findingText, Place } from "./findings.ts";
import type { Point } from "./points.ts";
import { prompt } from "./prompts.ts";
import { PART_TOKENS, partsFor, shownFilesOf, type Submission } from "./submission.ts";

/** Few enough points for each to be traced. The claims of one point share that work. */
const IN_A_CALL = { items: 5, size: 20 };
const ANSWER_TOKENS = 12_000;
const EXCERPT_LINES = 40;

const Verdict = z.enum(["stands", "overstated", "wrong", "unrelated", "fixed"]);

const answerSchema = z.object({
  checks: z.array(
    z.object({
      id: z.string(),
      reason: z.string(),
      verdict: Verdict,
      severity: Severity,
      file: z.string(),
      line: z.number(),
      quote: z.string(),
      separate: z.boolean().default(false),
    }),
  ),
});

/** A verdict whose evidence is real code. */
const Check = z.object({
  verdict: Verdict,
  reason: z.string(),
  severity: Severity,
  quote: z.string(),
  place: Place,
  separate: z.boolean(),
});
export type Check = z.infer<typeof Check>;

/** One for each claim of a batch, in order. */
export const Checked = z.object({ checks: z.array(Check.nullable()), failure: z.string().optional() });
export type Checked = z.infer<typeof Checked>;

/** Polish is not worth a call, unless it is on lines that the change may have nothing to do with. */
export const needsCheck = ({ earlier, claims }: Point): boolean =>
  earlier?.state !== "dismissed" &&
  (earlier?.state === "doubtful" || claims.some(({ severity, outside }) => severity !== "low" || outside));

export const claimsIn = ({ earlier, claims }: Point): Finding[] =>
  earlier ? [earlier.finding, ...claims] : claims;

/** The points for each call, those about one file together. */
export function batchesOf(points: Point[]): Point[][] {
  const fileOf = (point: Point): string => claimsIn(point)[0]?.file ?? "";
  const due = points
    .filter(needsCheck)
    .sort((a, b) => Number(fileOf(a) > fileOf(b)) - Number(fileOf(a) < fileOf(b)));
  return [...portionsOf(due, (point) => claimsIn(point).length, IN_A_CALL)];
}

/** Has the record model, which is told no authors, test these claims against the code. */
export async function check(
  room: Room,
  review: Review,
  batch: Point[],
  code: Code,
  context: StepContext,
): Promise<Checked> {
  const claims = batch.flatMap(claimsIn);
  const pointText = (point: Point): string => {
    const texts = claimsIn(point).map(
      (claim) =>
        findingText(claim, claims.indexOf(claim)) + (claim === point.earlier?.finding ? "\nearlier" : ""),
    );
    return material("point", texts.join("\n\n"));
  };
  const task = prompt("check", {
    code: prompt("code"),
    tools: prompt(code.hasTools ? "tools" : "no-tools"),
    findings: batch.map(pointText).join("\n"),
    language: room.setup.language ?? "",
  });
  let answer: z.infer<typeof answerSchema>;
  try {
    answer = await context.answer(answerSchema, {
      ...code.access(partFor(review.submission, claims)),
      task,
      role: "record",
      maxTokens: ANSWER_TOKENS,
    });
  } catch (error) {
    // The findings are paid for, so even at a cap they are shown.
    if (error instanceof ModelError) return { checks: [], failure: error.message };
    throw error;
  }
  const checks: Checked["checks"] = [];
  for (const index of claims.keys()) {
    const given = answerOn(answer.checks, index);
    const found = given?.reason.trim() ? await code.locate(given) : undefined;
    if (!given || !found) checks.push(null);
    else {
      const { verdict, reason, severity, quote, separate } = given;
      checks.push({ verdict, reason, severity, quote, separate, place: found.place });
    }
  }
  return { checks };
}

/** The whole change, or the lines around each claim where no one prompt holds it. */
function partFor(submission: Submission, claims: Finding[]): Part | undefined {
  const parts = partsFor(submission);
  if (parts.length <= 1) return parts[0];
  const excerpts = shownFilesOf(submission).map((file) => {
    const here = claims.filter((claim) => claim.file === file.path);
    const lines = file.lines.filter(([, number]) =>
      here.some(({ line }) => Math.abs(line - number) <= EXCERPT_LINES),
    );
    return { ...file, change: `${file.change}, excerpts`, lines };
  });
  return partsOf(excerpts, PART_TOKENS)[0];
}
