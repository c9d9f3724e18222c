import { z } from "zod";

/** One round on one question: for each seat that answered, its option's id, or null if it backs none. */
export type Positions = Map<string, string | null>;

export const State = z.enum(["converged", "diverged", "stalled", "out-of-rounds"]);
export type State = z.infer<typeof State>;
export const Verdict = z.enum(["consensus", "partial", "deadlock", "insufficient"]);
export type Verdict = z.infer<typeof Verdict>;

/** The ids that are backed, each with its seats, the most backed first. */
export function campsOf(positions: Positions): { id: string; seats: string[] }[] {
  const camps = new Map<string, string[]>();
  for (const [seat, id] of positions) if (id !== null) camps.set(id, [...(camps.get(id) ?? []), seat]);
  return [...camps].map(([id, seats]) => ({ id, seats })).sort((a, b) => b.seats.length - a.seats.length);
}

/** Where a debate stands after its latest round. It goes on only while it is `diverged`. */
export function stateOf(history: Positions[], maxRounds: number): State {
  const [latest = new Map<string, null>(), before] = history.toReversed();
  if (latest.size < 2) return "stalled";
  if (campsOf(latest)[0]?.seats.length === latest.size) return "converged";
  if (before && [...latest].every(([seat, id]) => before.get(seat) === id)) return "stalled";
  return history.length >= maxRounds ? "out-of-rounds" : "diverged";
}

/**
 * What the final positions amount to. `seats` counts all who were ever asked, so a seat that was lost
 * or backs nothing weighs against agreement, as does a `reservation` from outside the seats.
 */
export function verdictOf(positions: Positions, seats: number, reservation = false): Verdict {
  const camps = campsOf(positions).map((camp) => camp.seats.length);
  const [leading = 0] = camps;
  const backing = camps.reduce((sum, size) => sum + size, 0);
  if (backing < 2 || backing * 2 <= seats) return "insufficient";
  if (leading === seats && !reservation) return "consensus";
  return leading * 2 > seats ? "partial" : "deadlock";
}

/** Every change of position. `round` counts from 1, and is the one in which the new position was taken. */
export const changesOf = (
  history: Positions[],
): { seat: string; round: number; from: string | null; to: string | null }[] =>
  history.flatMap((positions, index) =>
    [...positions].flatMap(([seat, to]) => {
      const from = history.findLast((earlier, at) => at < index && earlier.has(seat))?.get(seat);
      return from === undefined || from === to ? [] : [{ seat, round: index + 1, from, to }];
    }),
  );
