import type { Persona } from "../../cast/cast.ts";
import { undone } from "../../core/format/format.ts";
import type { Derived } from "../../core/log/entry.ts";
import { type Room } from "../../core/log/room.ts";
import { MORE } from "../../core/log/signals.ts";
import { material } from "../../core/steps/material.ts";
import { type Step, stepFor } from "../../core/steps/step.ts";
import { heardSince } from "../../debate/blind.ts";
import { groupingRule, numberedClaims } from "../../debate/grouping.ts";
import { progressOf, turnResult } from "../../debate/rounds.ts";
import { type State, stateOf } from "../../debate/verdict.ts";
import { askExpert, itemText, type OpenItem } from "./ask-expert.ts";
import { acceptanceOf, stancesOn } from "./choices.ts";
import { type ItemRound, withOptionLetters, Opinion, positionsOf } from "./opinions.ts";
import { blindConcernsOf, blindReasonsOf, type ItemOutcome, outcomeOf } from "./outcome.ts";
import { expertsOf } from "./plan.ts";
import { verdictNotice } from "./posts.ts";
import { prompt } from "./prompts.ts";
import { ClerkNotes, clerkResult, closeResult, itemKey, REOPEN, verdictResult } from "./state.ts";

const DEFAULT_ROUNDS = 3;

const maxRoundsOf = ({ setup }: Room): number => Number(setup.options.rounds ?? DEFAULT_ROUNDS);

export interface ItemProgress {
  outcome: ItemOutcome;
  steps: Step[];
  /** The round whose opinions are still coming in. */
  underWay?: number;
  /** The first round that has closed and has not been posted. With neither this nor steps, the item has its verdict. */
  unposted?: number;
}

/** An item goes: a round of opinions, the chair's close of that round, and so on; the clerk; once all is posted, the verdict. */
export function itemProgress(room: Room, open: OpenItem, { sources }: Derived): ItemProgress {
  const { plan, item } = open;
  const experts = [...expertsOf(plan, item), ...standInFor(room, open)];
  const stateAfter = (count: number): State | undefined => closeResult(item, count).read(room)?.state;
  const { rounds, steps } = progressOf<Persona, Opinion>(room, {
    key: itemKey(item),
    schema: Opinion,
    sources,
    seatsFor(done) {
      const last = done.at(-1);
      if (!last || isReopened(room, open, done)) return experts;
      return stateAfter(done.length) === "diverged" ? last.answers.map(({ seat }) => seat) : [];
    },
    ask: async (turn, context) => ({ answer: await askExpert(context, room, open, turn) }),
  });

  const count = rounds.length;
  const notes = rounds.flatMap((_, index) => clerkResult(item, index + 1).read(room) ?? []);
  const outcome = outcomeOf({
    item,
    experts,
    rounds,
    state: steps.length > 0 ? undefined : stateAfter(count),
    stances: stancesOn(room, item),
    accepted: acceptanceOf(room, item),
    sameConcerns: notes.flatMap(({ same_concerns }) => same_concerns),
    sameReasons: notes.flatMap(({ same_reasons = [] }) => same_reasons),
    actions:
      notes
        .at(-1)
        ?.actions.filter((text) => text.trim())
        .slice(0, 3) ?? [],
  });
  const numbers = rounds.map((_, index) => index + 1);
  const unposted = numbers.find((round) => closeResult(item, round).read(room)?.isPosted === false);
  if (steps.length > 0) return { outcome, steps, unposted, underWay: count + 1 };

  const close = stepFor(closeResult(item, count), {
    run: () => ({ value: { state: stateAfterRound(room, open, rounds), isPosted: false } }),
  });
  if (!stateAfter(count)) return { outcome, steps: [close], unposted, underWay: count };

  const verdict = stepFor(verdictResult(item, count), {
    run: () => ({
      value: outcome.verdict,
      entries: [{ ...verdictNotice(room, plan, outcome, maxRoundsOf(room)), sources }],
    }),
  });
  const closing = [clerkStep(open, outcome, { sources }), ...(unposted ? [] : [verdict])];
  return { outcome, steps: undone(room, closing).slice(0, 1), unposted };
}

/** It joins the blind round once an expert has failed in it, unless all have, which points to the model. */
function standInFor(room: Room, { item }: OpenItem): Persona[] {
  const turns = item.experts.map((code) => turnResult({ key: itemKey(item), schema: Opinion }, 1, code));
  const isNeeded = turns.some((turn) => turn.logged(room)?.failure) && turns.some((turn) => turn.read(room));
  return item.standIn && isNeeded ? [item.standIn] : [];
}

/** The debate's state, adjusted for two things that only a meeting has: abstentions, and people who interrupt. */
function stateAfterRound(room: Room, { item }: OpenItem, given: ItemRound[]): State {
  const { rounds } = withOptionLetters(item, given);
  const { answers = [], sawUpTo = 0 } = rounds.at(-1) ?? {};
  const hasNews =
    heardSince(room, sawUpTo).some(({ to }) => to !== "person") ||
    stancesOn(room, item).some(({ seq }) => seq > sawUpTo);
  if (hasNews && answers.length > 1 && rounds.length < maxRoundsOf(room)) return "diverged";
  const needPeople = answers.filter(({ answer }) => ["UNSURE", "PEOPLE"].includes(answer.position));
  if (needPeople.length * 2 > answers.length) return "stalled";
  return stateOf(rounds.map(positionsOf), maxRoundsOf(room));
}

/** After a verdict, `reopen` reopens the item that it names, and `more` every item that had no consensus just then. */
function isReopened(room: Room, { item }: OpenItem, rounds: ItemRound[]): boolean {
  const verdict = verdictResult(item, rounds.length);
  const givenAt = verdict.logged(room)?.seq;
  if (givenAt === undefined) return false;
  // A round that has begun stands, even if the dissent that called for it is taken back.
  const debate = { key: itemKey(item), schema: Opinion };
  if (item.experts.some((code) => turnResult(debate, rounds.length + 1, code).logged(room))) return true;
  const acceptedAt = acceptanceOf(room, item)?.seq ?? Infinity;
  const agreed = rounds.at(-1)?.answers[0]?.answer.position;
  const isUnsettledAt = (seq: number): boolean =>
    verdict.read(room) !== "consensus" || stancesOn(room, item, seq).some(({ option }) => option !== agreed);
  const mores = MORE.all(room).filter(({ seq, value }) => !value && isUnsettledAt(seq));
  const reopens = REOPEN.all(room).filter(({ value }) => value.item === item.number);
  return [...mores, ...reopens].some(({ seq }) => seq > givenAt && seq < acceptedAt);
}

/** The clerk matches concerns and reasons that were worded differently and proposes next steps. It decides nothing. */
const clerkStep = (open: OpenItem, outcome: ItemOutcome, { sources }: Derived): Step =>
  stepFor(clerkResult(open.item, outcome.rounds.length), {
    async run(context) {
      if (outcome.sides.length === 0) return {};
      const sides = outcome.sides.map(
        ({ position, voices }) => `${position}: ${voices.map(({ words }) => words).join(" ")}`,
      );
      const listed = (stated: { text: string }[]): string =>
        numberedClaims(stated.map(({ text }) => text)) || "none";
      const task = prompt("clerk", {
        item: itemText(open, outcome.options),
        result: `${outcome.verdict}\n${material("positions", [...sides, ...outcome.missing].join("\n"))}`,
        concerns: listed(blindConcernsOf(outcome.rounds)),
        reasons: listed(blindReasonsOf(outcome.rounds)),
        same: groupingRule(),
      });
      return {
        value: await context.answer(ClerkNotes, { task, role: "record", upTo: 0, maxTokens: 3_000 }),
        sources,
      };
    },
  });
