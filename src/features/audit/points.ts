import { likeness } from "../../base/likeness.ts";
import type { Round } from "../../debate/rounds.ts";
import { t } from "./lines.ts";
import type { Auditor } from "./rules.ts";
import type { Finding, SeatAnswer } from "./stored.ts";

export type AuditRound = Round<Auditor, SeatAnswer>;

interface Side {
  seat: string;
  name: string;
  holds: boolean;
  /** The seat's latest words on the point. */
  words: string;
}

/** A finding (`F1`) or, without one, a blocker (`B1`). It stands while any seat holds it. */
export interface Point {
  id: string;
  claim: string;
  finding?: Finding;
  sides: Side[];
}

export const holdersOf = ({ sides }: Point): Side[] => sides.filter(({ holds }) => holds);
export const blockersIn = (points: Point[]): Point[] => points.filter(({ finding }) => !finding);
export const isContested = ({ sides }: Point): boolean => sides.some(({ holds }) => !holds);

/** The points that stand after these rounds. Silence withdraws nothing, and a dropped seat's votes are cleared. */
export function standingPoints(rounds: AuditRound[], dropped: string[] = []): Point[] {
  const points: Point[] = [];
  function pointFor(claim: string, finding?: Finding): Point {
    const sameKind = points.filter((point) => Boolean(point.finding) === Boolean(finding));
    const known = sameKind.find((point) => isSame(point, claim, finding));
    if (known) return known;
    const point = { id: `${finding ? "F" : "B"}${sameKind.length + 1}`, claim, finding, sides: [] };
    points.push(point);
    return point;
  }

  for (const { answers } of rounds) {
    // A seat can vote only on what it was shown.
    const shown = new Map(points.map((point) => [point.id, point]));
    for (const { seat, answer } of answers) {
      const take = (point: Point | undefined, holds: boolean, why: string): void => {
        if (!point) return;
        const others = point.sides.filter((side) => side.seat !== seat.code);
        point.sides = [
          ...others,
          { seat: seat.code, name: seat.name, holds, words: why.trim() || point.claim },
        ];
      };
      for (const { id, holds, why } of answer.votes)
        take(shown.get(idOf(id)), holds, why || (holds ? "" : t("side.noReason")));
      for (const finding of answer.findings) take(pointFor(finding.claim, finding), true, finding.claim);
      for (const claim of answer.blockers) take(pointFor(claim), true, claim);
    }
  }
  return points
    .map((point) => ({ ...point, sides: point.sides.filter(({ seat }) => !dropped.includes(seat)) }))
    .filter((point) => holdersOf(point).length > 0);
}

export const idOf = (written: string): string => written.trim().toUpperCase();

/** Seats are told to vote by id. This catches the one that says its point again, or two that saw the same. */
function isSame(point: Point, claim: string, finding?: Finding): boolean {
  if (!finding || !point.finding) return likeness(point.claim, claim) >= 0.8;
  const { file, line } = point.finding;
  return file === finding.file && Math.abs(line - finding.line) <= 2 && likeness(point.claim, claim) >= 0.5;
}
