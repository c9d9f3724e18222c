import { isForPersonas } from "../../core/format/cues.ts";
import type { Heard, Logged } from "../../core/log/entry.ts";
import { type Line, type Room, valueOf } from "../../core/log/room.ts";

/** One putting of questions to the whole group. */
export interface FocusRound {
  /** Nobody in it hears anything later than this entry. */
  upTo: number;
  questions: number[];
  speakers: string[];
}

export const roundKey = (number: number): string => `focus/round-${number}`;
export const answerKey = ({ upTo }: FocusRound, code: string): string => `focus/answer-${upTo}/${code}`;

export function roundsIn(room: Room): FocusRound[] {
  const rounds: FocusRound[] = [];
  for (let round; (round = valueOf<FocusRound>(room, roundKey(rounds.length + 1)));) rounds.push(round);
  return rounds;
}

export const isForTheGroup = (line: Line): line is Logged<Heard> =>
  isForPersonas(line) && line.text !== "" && !line.earlier;
