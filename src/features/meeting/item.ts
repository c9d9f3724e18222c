import { z } from "zod";
import type { Persona } from "../../cast/cast.ts";
import { undone } from "../../core/format/format.ts";
import type { Derived } from "../../core/log/entry.ts";
import { type Room, valueOf } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import type { Step } from "../../core/steps/step.ts";
import { heardSince } from "../../debate/blind.ts";
import { progressOf, turnResult } from "../../debate/rounds.ts";
import { type State, stateOf, type Verdict } from "../../debate/verdict.ts";
import { askExpert, itemText, type Sitting } from "./ask-expert.ts";
import { type ItemRound, lettered, Opinion, positionsOf } from "./opinions.ts";
import { blindConcernsOf, type Outcome, outcomeOf } from "./outcome.ts";
import { acceptanceOf, movesOn, stancesOn } from "./people.ts";
import { expertsOf } from "./plan.ts";
import { turnsOf, verdictNotice } from "./posts.ts";
import { prompt } from "./prompts.ts";

const DEFAULT_ROUNDS = 3;

const maxRoundsOf = ({ setup }: Room): number => Number(setup.options.rounds ?? DEFAULT_ROUNDS);

const clerkSchema = z.object({
  same_concerns: z.array(z.object({ ids: z.array(z.number()) })).catch([]),
  actions: z.array(z.string()).catch([]),
});

export interface ItemProgress {
  outcome: Outcome;
  /** With none, the item has its verdict. */
  steps: Step[];
}

/** An item goes: a round of opinions, the chair's close of that round, and so on; the clerk; the verdict. */
export function itemProgress(room: Room, sitting: Sitting, { sources }: Derived): ItemProgress {
  const { key, plan, item } = sitting;
  const experts = [...expertsOf(plan, item), ...standInFor(room, sitting)];
  const stateAfter = (count: number): State | undefined => valueOf<State>(room, `${key}/close-${count}`);
  const { rounds, steps } = progressOf<Persona, Opinion>(room, {
    key,
    schema: Opinion,
    sources,
    seatsFor(done) {
      const last = done.at(-1);
      if (!last || isReopened(room, sitting, done.length)) return experts;
      return stateAfter(done.length) === "diverged" ? last.answers.map(({ seat }) => seat) : [];
    },
    ask: async (turn, context) => ({ answer: await askExpert(context, room, sitting, turn) }),
  });

  const count = rounds.length;
  const notes = rounds.flatMap(
    (_, index) => valueOf<z.infer<typeof clerkSchema>>(room, `${key}/clerk-${index + 1}`) ?? [],
  );
  const outcome = outcomeOf({
    item,
    experts,
    rounds,
    state: steps.length > 0 ? undefined : stateAfter(count),
    stances: stancesOn(room, item.number),
    accepted: acceptanceOf(room, item.number),
    sameConcerns: notes.flatMap(({ same_concerns }) => same_concerns.map(({ ids }) => ids)),
    actions:
      notes
        .at(-1)
        ?.actions.filter((text) => text.trim())
        .slice(0, 3) ?? [],
  });
  if (steps.length > 0) return { outcome, steps };

  const closing: Step[] = [
    {
      key: `${key}/close-${count}`,
      // A round is posted whole, so items that run side by side do not interleave turn by turn.
      run: () => ({ value: chairsCall(room, sitting, rounds), entries: turnsOf(room, plan, outcome) }),
    },
    { key: `${key}/clerk-${count}`, run: clerk(sitting, outcome, { sources }) },
    {
      key: `${key}/verdict-${count}`,
      run: () => ({
        value: outcome.verdict,
        entries: [{ ...verdictNotice(room, plan, outcome, maxRoundsOf(room)), sources }],
      }),
    },
  ];
  return { outcome, steps: undone(room, closing).slice(0, 1) };
}

/** It joins the blind round once an expert has failed in it, unless all have: that is the model, not the seat. */
function standInFor(room: Room, { key, item }: Sitting): Persona[] {
  const turns = item.experts.map((code) => turnResult({ key, schema: Opinion }, 1, code));
  const isNeeded = turns.some((turn) => turn.logged(room)?.failure) && turns.some((turn) => turn.read(room));
  return item.standIn && isNeeded ? [item.standIn] : [];
}

/** The engine's state, but for two things that only a meeting has: abstentions, and people who interrupt. */
function chairsCall(room: Room, { item }: Sitting, given: ItemRound[]): State {
  const { rounds } = lettered(item, given);
  const { answers = [], sawUpTo = 0 } = rounds.at(-1) ?? {};
  const hasNews =
    heardSince(room, sawUpTo).some(({ to }) => to !== "person") ||
    stancesOn(room, item.number).some(({ seq }) => seq > sawUpTo);
  if (hasNews && answers.length > 1 && rounds.length < maxRoundsOf(room)) return "diverged";
  const needPeople = answers.filter(({ answer }) => ["UNSURE", "PEOPLE"].includes(answer.position));
  if (needPeople.length * 2 > answers.length) return "stalled";
  return stateOf(rounds.map(positionsOf), maxRoundsOf(room));
}

/** After a verdict, `more` reopens every unsettled item and `reopen` the one that it names. */
function isReopened(room: Room, { key, item }: Sitting, count: number): boolean {
  const verdict = room.results.get(`${key}/verdict-${count}`);
  if (!verdict) return false;
  const acceptedAt = acceptanceOf(room, item.number)?.seq ?? Infinity;
  const mores =
    (verdict.value as Verdict) === "consensus"
      ? []
      : room.signals.filter(({ name, value }) => name === "more" && !value);
  return [...mores, ...movesOn(room, "reopen", item.number)].some(
    ({ seq }) => seq > verdict.seq && seq < acceptedAt,
  );
}

/** The clerk matches concerns that were worded differently and proposes next steps. It decides nothing. */
const clerk =
  (sitting: Sitting, outcome: Outcome, { sources }: Derived): Step["run"] =>
  async (context) => {
    if (outcome.sides.length === 0) return {};
    const sides = outcome.sides.map(
      ({ position, voices }) => `${position}: ${voices.map(({ words }) => words).join(" ")}`,
    );
    const concerns = blindConcernsOf(outcome.rounds).map(({ id, text }) => `${id}. ${text}`);
    const task = prompt("clerk", {
      item: itemText(sitting, outcome.options),
      result: `${outcome.verdict}\n${material("positions", [...sides, ...outcome.missing].join("\n"))}`,
      concerns: material("concerns", concerns.join("\n") || "none"),
    });
    return {
      value: await context.answer(clerkSchema, { task, role: "record", upTo: 0, maxTokens: 3_000 }),
      sources,
    };
  };
