import { z } from "zod";
import { stacked } from "../../base/wording.ts";
import type { Persona } from "../../cast/cast.ts";
import type { Room } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import { ownTurn, speakAs } from "../../core/steps/speak.ts";
import { laterMessages } from "../../debate/blind.ts";
import { Severity, StatedFinding } from "../../debate/findings.ts";
import type { Debate, Debater, Round } from "../../debate/rounds.ts";
import { squeeze } from "../../material/diff-quotes.ts";
import { Code, type Review } from "./code.ts";
import { byUrgency, Finding, findingText, Ruling, worstOf } from "./findings.ts";
import { t } from "./lines.ts";
import { prompt } from "./prompts.ts";
import { partsFor } from "./submission.ts";
import type { TreeFinder } from "./trees.ts";

interface Reviewer extends Debater {
  persona: Persona;
  /** Which part this seat reads. */
  part: number;
}

const answerSchema = z.object({
  findings: z.array(StatedFinding.extend({ replacement: z.string().nullish() })),
  rulings: z.array(Ruling).default([]),
  say: z.string().catch(""),
});

const ReviewerAnswer = z.object({
  findings: z.array(Finding),
  dropped: z.number(),
  worstDropped: Severity.optional(),
  rulings: z.array(Ruling),
  say: z.string(),
});
type ReviewerAnswer = z.infer<typeof ReviewerAnswer>;

export type BlindRound = Round<Reviewer, ReviewerAnswer>;

/** A blind reading of every part by every reviewer. */
export function blindReading(
  room: Room,
  review: Review,
  trees: TreeFinder,
): Debate<Reviewer, ReviewerAnswer> {
  const { key, sources, submission } = review;
  const parts = partsFor(submission);
  return {
    key,
    schema: ReviewerAnswer,
    sources,
    seatsFor: ([done]) =>
      (done ? [] : parts).flatMap((_, part) =>
        submission.reviewers.map((persona) => ({
          code: `${persona.code}/${part}`,
          name: persona.name,
          persona,
          part,
        })),
      ),
    async ask({ seat: { persona, part } }, context) {
      const code = await Code.of(room, review, trees, context);
      const given = await context.answer(answerSchema, {
        ...speakAs(room, persona, instructionFor(room, review, part, code)),
        ...code.access(parts[part]),
      });
      const answer = await withQuotesChecked(given, persona, code, review);
      // After a review in parts each reviewer speaks once, not once a part.
      return { answer, entries: parts.length === 1 ? ownTurn(room, persona, answer.say) : [] };
    },
  };
}

async function withQuotesChecked(
  { findings, rulings, say }: z.infer<typeof answerSchema>,
  { name }: Persona,
  code: Code,
  { dismissed }: Review,
): Promise<ReviewerAnswer> {
  const real: Finding[] = [];
  const dropped: Severity[] = [];
  for (const { replacement, ...finding } of findings) {
    const found = await code.locate(finding);
    if (!found) {
      dropped.push(finding.severity);
      continue;
    }
    const { place, text } = found;
    const isExact =
      replacement?.trim() &&
      replacement !== text &&
      !place.removed &&
      squeeze(text) === squeeze(finding.quote);
    real.push({ ...finding, ...place, raisedBy: [name], replacement: (isExact && replacement) || undefined });
  }
  const fresh = real.filter(
    ({ file, quote }) => !dismissed.some((old) => old.file === file && squeeze(old.quote) === squeeze(quote)),
  );
  const isSound = dropped.length === 0 && fresh.length === real.length;
  return {
    findings: real,
    dropped: dropped.length,
    worstDropped: worstOf(dropped),
    rulings,
    // Words that came with an invented quote, or with what people have dismissed, may repeat or rest on it.
    say: isSound ? say : (fresh.toSorted(byUrgency)[0]?.claim ?? t("nothingToPointAt")),
  };
}

function instructionFor(room: Room, review: Review, part: number, code: Code): string {
  const { submission, earlier, dismissed, frozenAt } = review;
  const { length: parts } = partsFor(submission);
  const listed = (kind: string, wanted: boolean): string =>
    earlier
      .flatMap((finding, index) =>
        dismissed.includes(finding) === wanted ? material(kind, findingText(finding, index)) : [],
      )
      .join("\n");
  const [open, known] = [listed("finding", false), listed("known", true)];
  return prompt("read", {
    code: prompt("code"),
    tools: prompt(code.hasTools ? "tools" : "no-tools"),
    part: parts > 1 ? `${part + 1} of ${parts}` : "",
    earlier: stacked(
      open ? prompt("earlier", { findings: open }) : prompt("no-earlier"),
      known && prompt("known", { findings: known }),
    ),
    messages: submission.isolated ? "" : laterMessages(room, frozenAt),
  });
}
