import { likeness } from "../../base/likeness.ts";
import { applyGroups, type Groups, sameWords } from "../../debate/grouping.ts";
import type { Round } from "../../debate/rounds.ts";
import { t } from "./lines.ts";
import type { Auditor } from "./rules.ts";
import type { Finding, SeatAnswer } from "./stored.ts";

/** `same` groups the claims of this round and of all before it, as `claimsIn` lists them. */
export type AuditRound = Round<Auditor, SeatAnswer> & { same?: Groups };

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
  /** The other claims that were taken for this one. */
  alsoClaimed: string[];
  sides: Side[];
}

export const holdersOf = ({ sides }: Point): Side[] => sides.filter(({ holds }) => holds);
export const blockersIn = (points: Point[]): Point[] => points.filter(({ finding }) => !finding);
export const isContested = ({ sides }: Point): boolean => sides.some(({ holds }) => !holds);

interface Claim {
  claim: string;
  finding?: Finding;
}

const claimsOf = ({ findings, blockers }: SeatAnswer): Claim[] => [
  ...findings.map((finding) => ({ claim: finding.claim, finding })),
  ...blockers.map((claim) => ({ claim })),
];

export const claimsIn = (rounds: AuditRound[]): Claim[] =>
  rounds.flatMap(({ answers }) => answers.flatMap(({ answer }) => claimsOf(answer)));

const apart = (a: Claim, b: Claim): boolean => Boolean(a.finding) !== Boolean(b.finding);

const areNear = ({ finding: a }: Claim, { finding: b }: Claim): boolean =>
  a && b ? a.file === b.file && Math.abs(a.line - b.line) <= 2 : !a && !b;

const identical = (a: Claim, b: Claim): boolean => areNear(a, b) && sameWords(a.claim, b.claim);

/** Seats are told to vote by id. Grouping catches the one that says its point again, or two that saw the same. */
export function needsGrouping(rounds: AuditRound[]): boolean {
  if (rounds.at(-1)?.answers.every(({ answer }) => answer.matchedByWording)) return false;
  const before = claimsIn(rounds.slice(0, -1));
  const claims = claimsIn(rounds);
  return claims
    .slice(before.length)
    .some(
      (claim) =>
        !before.some((old) => identical(old, claim)) &&
        claims.some((other) => !apart(other, claim) && !identical(other, claim)),
    );
}

/** The points that stand after these rounds. Silence withdraws nothing, and a dropped seat's votes are cleared. */
export function standingPoints(rounds: AuditRound[], dropped: string[] = []): Point[] {
  const points: Point[] = [];
  const pointOf = new Map<Claim, Point>();
  function pointFor(claim: Claim, group: Claim[], byWording?: boolean): Point {
    const sameKind = points.filter((point) => !apart(point, claim));
    const twin =
      [...pointOf.keys()].find((other) => identical(other, claim)) ??
      group.find((other) => pointOf.has(other));
    let point = byWording ? sameKind.find((each) => sharesWording(each, claim)) : twin && pointOf.get(twin);
    point ??= {
      id: `${claim.finding ? "F" : "B"}${sameKind.length + 1}`,
      ...claim,
      alsoClaimed: [],
      sides: [],
    };
    if (!points.includes(point)) points.push(point);
    if (![point.claim, ...point.alsoClaimed].some((known) => sameWords(known, claim.claim)))
      point.alsoClaimed.push(claim.claim);
    pointOf.set(claim, point);
    return point;
  }

  for (const { answers: given, same = [] } of rounds) {
    const answers = given.map((each) => ({ ...each, claims: claimsOf(each.answer) }));
    const groups = applyGroups([...pointOf.keys(), ...answers.flatMap(({ claims }) => claims)], same, {
      identical,
      apart,
    });
    // A seat can vote only on what it was shown.
    const shown = new Map(points.map((point) => [point.id, point]));
    for (const { seat, answer, claims } of answers) {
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
      for (const claim of claims) {
        const group = groups.find((members) => members.includes(claim)) ?? [];
        take(pointFor(claim, group, answer.matchedByWording), true, claim.claim);
      }
    }
  }
  return points
    .map((point) => ({ ...point, sides: point.sides.filter(({ seat }) => !dropped.includes(seat)) }))
    .filter((point) => holdersOf(point).length > 0);
}

export const idOf = (written: string): string => written.trim().toUpperCase();

/** How release 0.1 matched points. The votes that it stored name the ids that came of this. */
const sharesWording = (point: Point, claim: Claim): boolean =>
  areNear(point, claim) && likeness(point.claim, claim.claim) >= (claim.finding ? 0.5 : 0.8);
