import { z } from "zod";
import { foldName } from "../base/names.ts";
import { oneLine, shorten } from "../base/wording.ts";
import { CHAT } from "../core/format/format.ts";
import { type DeclaredResult, declareResult } from "../core/log/declared.ts";
import type { Logged, Said } from "../core/log/entry.ts";
import { type Room, summaryAt } from "../core/log/room.ts";
import { type Step, stepFor } from "../core/steps/step.ts";
import { holdsQuote } from "../record/check.ts";
import { prompt } from "./prompts.ts";
import { type Round, turnsAfter } from "./round.ts";
import { LINE_KINDS, STANDING } from "./standing.ts";

// After a round the host weighs the talk: who really disagrees, and where the decision stands.

const Citation = z.object({ by: z.string(), quote: z.string() });
const Answer = z.object({
  sides: z.array(Citation),
  undisputed: z.boolean(),
  lines: z.array(z.object({ kind: z.enum(LINE_KINDS), ...Citation.shape, text: z.string() })),
});

/** The turns that clash, each by another persona. With none, `undisputed` tells agreement from a useless answer. */
const Dispute = z.object({ turns: z.array(z.number()), undisputed: z.boolean() });
type DisputeResult = DeclaredResult<z.infer<typeof Dispute>>;

/** Four such lines fit under an opener on every platform. */
const LINE_LENGTH = 260;
/** One erasure revises the log twice, and a call that began in between would be paid for and dropped. */
const REVISING_MS = 500;
/** The turns are posted before the call is prepared, unless that takes longer than this. */
const POSTING_MS = 100;

export const disputeAfter = ({ upTo }: Round): DisputeResult => declareResult(`weighed:${upTo}`, Dispute);

/** The host's call after a round that has been spoken, if anything could come of it. */
export function weighSteps(room: Room, round: Round): Step[] {
  const spoken = turnsAfter(room, round.chain?.from ?? round.upTo);
  if (!spoken.some(({ seq }) => seq > round.upTo)) return [];
  const isDiscussion = spoken.length > 1;
  // Another format has its own outcome, and wants only the sides of a blind opening.
  const isWanted =
    room.setup.format === CHAT
      ? isDiscussion || Boolean(STANDING.read(room)?.lines.length)
      : isDiscussion && round.kind === "opening" && round.mode === "subagent";
  const at = room.outbox.length > 0 ? (spoken.at(-1)?.at ?? 0) + POSTING_MS : undefined;
  return isWanted ? [{ ...weigh(room, disputeAfter(round), round.promptedBy), at }] : [];
}

/** An edit or an erasure takes the lines away, so they are made again from what is left. */
export function reweighSteps(room: Room): Step[] {
  if (!STANDING.logged(room) || STANDING.read(room)) return [];
  const step = weigh(room, declareResult(`weighed:again:${room.revisedAt}`, Dispute), room.revised);
  return [{ ...step, at: room.at + REVISING_MS }];
}

function weigh(room: Room, result: DisputeResult, promptedBy: number[] | undefined): Step {
  const upTo = room.seq;
  return stepFor(result, {
    background: true,
    quotesTalk: true,
    promptedBy,
    async run(context) {
      if (context.offline) return {};
      const answer = await context.answer(Answer, {
        role: "record",
        task: prompt("weigh", { language: room.setup.language ?? "the language of the talk" }),
        upTo,
        withoutAttachments: true,
      });
      const now = await context.room();
      const shownAfter = Math.max(room.since, summaryAt(now, upTo)?.sources.last ?? 0);
      const turns = turnsAfter(now, shownAfter).filter(({ seq }) => seq <= upTo);
      const lines = LINE_KINDS.flatMap((kind) =>
        answer.lines
          .filter((line) => line.kind === kind && line.text.trim())
          .flatMap((line) => {
            const turn = turnCited(turns, line)?.seq;
            return turn ? { kind, text: shorten(oneLine(line.text), LINE_LENGTH), turn } : [];
          })
          .slice(0, 1),
      );
      const sides = answer.sides.flatMap((side) => turnCited(turns, side) ?? []);
      const opposed = new Map(sides.map(({ speaker, seq }) => [speaker.code, seq]));

      const before = STANDING.read(now);
      // No lines means no open decision. Lines that all fail their check mean nothing, so the earlier ones stay.
      const isNews = lines.length > 0 || (answer.lines.length === 0 && Boolean(before?.lines.length));
      const isKept = isNews && room.setup.format === CHAT && upTo > (before?.upTo ?? 0);
      const sources = { first: room.since, last: upTo };
      return {
        value: { turns: [...opposed.values()].slice(0, 2), undisputed: answer.undisputed },
        sources,
        entries: isKept ? [STANDING.entry({ upTo, lines }, { sources })] : [],
      };
    },
  });
}

const turnCited = (
  turns: Logged<Said>[],
  { by, quote }: z.infer<typeof Citation>,
): Logged<Said> | undefined =>
  /[\p{L}\p{N}]/u.test(quote)
    ? turns.findLast(
        ({ speaker, text }) => foldName(speaker.name) === foldName(by) && holdsQuote(text, quote),
      )
    : undefined;
