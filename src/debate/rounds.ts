import { z } from "zod";
import { type DeclaredResult, declareResult } from "../core/log/declared.ts";
import type { Derived, NewEntry } from "../core/log/entry.ts";
import type { Room } from "../core/log/room.ts";
import { type Step, type StepContext, stepFor } from "../core/steps/step.ts";
import { t } from "./lines.ts";

/** Whoever argues: a persona, a persona with one part of a diff, or an outside agent. */
export interface Debater {
  /** Unique in its debate. */
  code: string;
  name: string;
}

/** A round in which every seat that was asked has answered or failed. */
export interface Round<Seat, Answer> {
  answers: { seat: Seat; answer: Answer }[];
  /** Their step failed. Nothing is assumed about what they would have said. */
  absent: { seat: Seat; why: string }[];
  /** The newest entry that every seat which answered had seen. */
  sawUpTo: number;
  /** The entry that completed the round. */
  endedAt: number;
}

export interface DebateTurn<Seat, Answer> {
  seat: Seat;
  /** Finished rounds only, so an empty list is the blind round and no seat sees its own round. */
  rounds: Round<Seat, Answer>[];
}

export type Answered<Answer> = { answer: Answer; entries?: NewEntry[] };

/** What a format supplies: who speaks, when to stop, and how a seat is asked. */
export interface Debate<Seat extends Debater, Answer> extends Derived {
  key: string;
  /** Of an answer as it is stored. */
  schema: z.ZodType<Answer>;
  /**
   * Who speaks after these rounds; nobody ends the debate. It is replayed from the first round on every
   * call, so once it has named seats for some rounds it must go on naming them.
   */
  seatsFor(rounds: Round<Seat, Answer>[]): Seat[];
  /** Throws if the seat gives no usable answer, which makes it absent. */
  ask(turn: DebateTurn<Seat, Answer>, context: StepContext): Promise<Answered<Answer>>;
}

type TurnResult<Answer> = DeclaredResult<{ answer: Answer; sawUpTo: number }>;

/** The result that holds one seat's turn. Rounds count from 1. */
export const turnResult = <Answer>(
  { key, schema }: { key: string; schema: z.ZodType<Answer> },
  round: number,
  seat: string,
): TurnResult<Answer> =>
  // Lazy, since a debate is replayed far more often than a turn is checked.
  declareResult(
    `${key}/round-${round}/${seat}`,
    z.lazy(() => z.object({ answer: schema, sawUpTo: z.number() })),
  );

/**
 * Replays a debate from the room's results, so a restart repeats only the turns that had not ended.
 * `steps` are the turns that the round under way still needs. With none, the debate is over.
 */
export function progressOf<Seat extends Debater, Answer>(
  room: Room,
  debate: Debate<Seat, Answer>,
): { rounds: Round<Seat, Answer>[]; steps: Step[] } {
  const turnStep = (result: TurnResult<Answer>, turn: DebateTurn<Seat, Answer>): Step =>
    stepFor(result, {
      who: turn.seat.name,
      async run(context) {
        const sawUpTo = room.seq;
        const { answer, entries } = await debate.ask(turn, context);
        return { value: { answer, sawUpTo }, entries, sources: debate.sources };
      },
    });
  let rounds: Round<Seat, Answer>[] = [];
  for (let seats = debate.seatsFor(rounds); seats.length > 0; seats = debate.seatsFor(rounds)) {
    const round: Round<Seat, Answer> = { answers: [], absent: [], sawUpTo: Infinity, endedAt: 0 };
    const steps: Step[] = [];
    for (const seat of seats) {
      const turn = turnResult(debate, rounds.length + 1, seat.code);
      const result = turn.logged(room);
      const stored = turn.read(room);
      if (!result) steps.push(turnStep(turn, { seat, rounds }));
      else if (stored) round.answers.push({ seat, answer: stored.answer });
      else round.absent.push({ seat, why: result.failure ?? t("answerErased") });
      round.sawUpTo = Math.min(round.sawUpTo, stored?.sawUpTo ?? Infinity);
      round.endedAt = Math.max(round.endedAt, result?.seq ?? 0);
    }
    if (steps.length > 0) return { rounds, steps };
    rounds = [...rounds, { ...round, sawUpTo: Math.min(round.sawUpTo, round.endedAt) }];
  }
  return { rounds, steps: [] };
}
