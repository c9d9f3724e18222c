import { z } from "zod";
import { promptFile } from "../../base/prompt-file.ts";
import type { Persona } from "../../cast/cast.ts";
import type { Derived } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import { ownTurn, speakAs } from "../../core/steps/speak.ts";
import { anonymised, laterMessages } from "../../debate/blind.ts";
import { Severity } from "../../debate/findings.ts";
import type { Debate, Debater, Round, DebateTurn } from "../../debate/rounds.ts";
import { type Part, partsOf } from "../../material/diff-parts.ts";
import type { Block } from "../../models/call.ts";
import { answerSchema, Finding, idOf, merged, Ruling, worstOf } from "./findings.ts";
import { PART_TOKENS, partsFor, quoteFinderFor, type Submission } from "./submission.ts";

const prompt = promptFile(new URL("prompts.md", import.meta.url));

/** With the calls for the record and for memory, a review stays within four beyond one a reviewer. */
const REBUTTERS = 2;
const MOST_CONTESTED = 8;
const EXCERPT_LINES = 25;
const ANSWER_TOKENS = 8_000;

/** Everything that one review goes by. None of it changes while the review runs. */
export interface Review extends Required<Derived> {
  key: string;
  submission: Submission;
  frozenAt: number;
  /** What stood after the review before this one. */
  earlier: Finding[];
}

interface Reviewer extends Debater {
  persona: Persona;
  /** Which part this seat reads. Absent in the clash. */
  part?: number;
}

const ReviewerAnswer = z.object({
  findings: z.array(Finding),
  dropped: z.number(),
  worstDropped: Severity.optional(),
  rulings: z.array(Ruling),
  say: z.string(),
});
type ReviewerAnswer = z.infer<typeof ReviewerAnswer>;

export type ReviewRound = Round<Reviewer, ReviewerAnswer>;

export const findingsOf = (round: ReviewRound | undefined): Finding[] =>
  merged(round?.answers.flatMap(({ answer }) => answer.findings) ?? []);

/** The findings that are worth a clash. They head the ranked list, so their ids hold in both. */
export const contestedIn = (round: ReviewRound | undefined): Finding[] =>
  findingsOf(round)
    .filter(({ severity }) => severity !== "low")
    .slice(0, MOST_CONTESTED);

/** A blind reading of every part by every reviewer, then one clash. */
export function reviewDebate(room: Room, review: Review): Debate<Reviewer, ReviewerAnswer> {
  const parts = partsFor(review.submission);
  return {
    key: review.key,
    schema: ReviewerAnswer,
    sources: review.sources,
    seatsFor([blind, clash]) {
      if (clash) return [];
      if (blind) return rebuttersAfter(blind, review.submission.reviewers);
      return parts.flatMap((_, part) =>
        review.submission.reviewers.map((persona) => ({
          code: `${persona.code}/${part}`,
          name: persona.name,
          persona,
          part,
        })),
      );
    },
    async ask(turn, context) {
      const { persona, part } = turn.seat;
      const { instruction, code } = promptFor(room, review, turn);
      const { findings, rulings, say } = await context.answer(answerSchema, {
        ...speakAs(room, persona, instruction),
        upTo: review.submission.isolated ? 0 : review.frozenAt,
        withoutBriefing: review.submission.isolated,
        withoutAttachments: true,
        material: code,
        maxTokens: ANSWER_TOKENS,
      });
      const find = quoteFinderFor(review.submission);
      const real: Finding[] = [];
      const dropped: Severity[] = [];
      for (const finding of findings) {
        const location = find(finding);
        if (location) real.push({ ...finding, ...location, raisedBy: [persona.name] });
        else dropped.push(finding.severity);
      }
      return {
        answer: { findings: real, dropped: dropped.length, worstDropped: worstOf(dropped), rulings, say },
        // After a review in parts each reviewer speaks once, not once a part.
        entries: part === undefined || parts.length === 1 ? ownTurn(room, persona, say) : [],
      };
    },
  };
}

/** Those with the least stake in the contested findings, and of those the last to have spoken. */
function rebuttersAfter(blind: ReviewRound, reviewers: Persona[]): Reviewer[] {
  const contested = contestedIn(blind);
  const present = reviewers.filter((persona) => !blind.absent.some(({ seat }) => seat.persona === persona));
  if (contested.length === 0 || present.length < 2) return [];
  const stake = ({ name }: Persona): number =>
    contested.filter(({ raisedBy }) => raisedBy.includes(name)).length;
  return present
    .toReversed()
    .sort((a, b) => stake(a) - stake(b))
    .slice(0, REBUTTERS)
    .map((persona) => ({ code: persona.code, name: persona.name, persona }));
}

function promptFor(
  room: Room,
  { submission, earlier, frozenAt, key }: Review,
  { seat, rounds: [blind] }: DebateTurn<Reviewer, ReviewerAnswer>,
): { instruction: string; code: Block[] } {
  const parts = partsFor(submission);
  const messages = submission.isolated ? "" : laterMessages(room, frozenAt);
  const names = submission.reviewers.map(({ name }) => name);
  const listed = (findings: Finding[]): string =>
    anonymised("finding", findings.map(findingText), names, `${key}/${seat.code}`);
  if (seat.part === undefined) {
    const contested = contestedIn(blind);
    return {
      instruction: prompt("clash", { findings: listed(contested), messages }),
      code: blocksOf(submission, parts.length === 1 ? parts[0] : excerptsFor(submission, contested)),
    };
  }
  const instruction = prompt("read", {
    part: parts.length > 1 ? `${seat.part + 1} of ${parts.length}` : "",
    earlier: earlier.length > 0 ? prompt("earlier", { findings: listed(earlier) }) : prompt("no-earlier"),
    messages,
  });
  return { instruction, code: blocksOf(submission, parts[seat.part]) };
}

const findingText = ({ file, line, severity, quote, claim, fix }: Finding, index: number): string =>
  `id: ${idOf(index)}\n${file}:${line}, ${severity}\nquote: ${quote}\nclaim: ${claim}\nfix: ${fix}`;

function blocksOf({ pulls }: Submission, part: Part | undefined): Block[] {
  const texts = [
    ...pulls.map(({ name, description }) => material("pull-request", description.slice(0, 6_000), { name })),
    ...(part?.files ?? []).map(({ path, change, text }) => material("code", text, { file: path, change })),
  ];
  return [{ kind: "text", text: texts.join("\n") }];
}

/** The lines around each finding, for a clash over a diff that no one prompt holds. */
function excerptsFor({ files }: Submission, findings: Finding[]): Part | undefined {
  const excerpts = files.map((file) => {
    const here = findings.filter((finding) => finding.file === file.path);
    const lines = file.lines.filter(([, number]) =>
      here.some(({ line }) => Math.abs(line - number) <= EXCERPT_LINES),
    );
    return { ...file, change: `${file.change}, excerpts`, lines };
  });
  return partsOf(excerpts, PART_TOKENS)[0];
}
