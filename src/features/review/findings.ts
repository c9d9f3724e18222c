import { z } from "zod";
import { grouped, likeness } from "../../base/likeness.ts";
import { rankOf, SEVERITIES, Severity, StatedFinding } from "../../debate/findings.ts";
import { Location } from "../../material/diff-quotes.ts";

export const Ruling = z.object({
  id: z.string(),
  position: z.enum(["stands", "overstated", "wrong", "fixed"]),
  reason: z.string().catch(""),
});
export type Ruling = z.infer<typeof Ruling>;

/** One schema for the blind round and the clash, since a change of schema would lose the cached diff. */
export const answerSchema = z.object({
  findings: z.array(StatedFinding),
  rulings: z.array(Ruling).default([]),
  say: z.string().catch(""),
});

/** A finding whose quote has been found. */
export const Finding = StatedFinding.extend({
  ...Location.shape,
  /** Those who raised it without seeing each other's findings. */
  raisedBy: z.array(z.string()),
  /** How the others put it. */
  alsoClaimed: z.array(z.string()).optional(),
  /** The lowest severity that any of them gave it. */
  mildest: Severity.optional(),
});
export type Finding = z.infer<typeof Finding>;

export const worstOf = (severities: (Severity | undefined)[]): Severity | undefined =>
  SEVERITIES.find((severity) => severities.includes(severity));

export const byUrgency = (a: Finding, b: Finding): number =>
  rankOf(a.severity) - rankOf(b.severity) || b.raisedBy.length - a.raisedBy.length;

/** Two points about one line are one finding only if they share this much of their wording. */
const SAME_POINT = 0.25;

export const makeSamePoint = (a: Finding, b: Finding): boolean =>
  a.file === b.file && likeness(`${a.claim} ${a.fix}`, `${b.claim} ${b.fix}`) >= SAME_POINT;

export const overlap = (a: Location, b: Location): boolean =>
  a.file === b.file && a.removed === b.removed && a.line <= b.lastLine && b.line <= a.lastLine;

/** One finding for each point, at the worst severity that anyone gave it, the most urgent first. */
export function merged(findings: Finding[]): Finding[] {
  const isSame = (a: Finding, b: Finding): boolean =>
    overlap(a, b) && (a.raisedBy[0] !== b.raisedBy[0] || a.claim === b.claim) && makeSamePoint(a, b);
  return grouped(findings.toSorted(byUrgency), isSame)
    .map((group) => ({
      ...group[0],
      raisedBy: [...new Set(group.flatMap(({ raisedBy }) => raisedBy))],
      alsoClaimed: [...new Set(group.map(({ claim }) => claim))].slice(1),
      mildest: group.at(-1)?.severity,
    }))
    .sort(byUrgency);
}

/** Findings are shown to reviewers under these ids, by their place in a list. */
export const idOf = (index: number): string => `F${index + 1}`;

export const rulingOn = (rulings: Ruling[], index: number): Ruling | undefined =>
  rulings.find(({ id }) => id.trim().toUpperCase() === idOf(index));
