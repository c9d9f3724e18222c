import { z } from "zod";
import { type DeclaredResult, declareResult, declareSignal } from "../../core/log/declared.ts";
import type { Room } from "../../core/log/room.ts";

export const FOCUS = "focus";

/** The segments that the customers were sorted into, each with the persona that speaks for it. */
const Group = z.object({
  kind: z.enum(["table", "notes"]),
  source: z.string(),
  total: z.number(),
  basis: z.string(),
  segments: z.array(
    z.object({
      code: z.string(),
      persona: z.string(),
      title: z.string(),
      rule: z.string(),
      count: z.number(),
    }),
  ),
  unplaced: z.number(),
  remarks: z.array(z.string()),
});
export type Group = z.infer<typeof Group>;

/** Groups count from 1: newer customers make a new one. */
export const groupResult = (number: number): DeclaredResult<Group> =>
  declareResult(number === 1 ? "group" : `group-${number}`, Group);

/** Those that have been formed, oldest first. One whose file was deleted has no value. */
export function groupsIn(room: Room): DeclaredResult<Group>[] {
  const groups: DeclaredResult<Group>[] = [];
  while (groupResult(groups.length + 1).logged(room)) groups.push(groupResult(groups.length + 1));
  return groups;
}

/** Questions that are put to the whole group at once. */
const FocusRound = z.object({
  /** Nobody in it hears anything later than this entry. */
  upTo: z.number(),
  questions: z.array(z.number()),
  speakers: z.array(z.string()),
});
export type FocusRound = z.infer<typeof FocusRound>;

export const roundResult = (number: number): DeclaredResult<FocusRound> =>
  declareResult(`focus/round-${number}`, FocusRound);

export const answerKey = ({ upTo }: FocusRound, code: string): string => `focus/answer-${upTo}/${code}`;

export function roundsIn(room: Room): FocusRound[] {
  const rounds: FocusRound[] = [];
  for (let round; (round = roundResult(rounds.length + 1).read(room));) rounds.push(round);
  return rounds;
}

/** Lifts a `stop`, and has whoever said yes pay for the calls that follow. */
export const NOTES_SENT = declareSignal("notes-sent", z.undefined());
