import { z } from "zod";
import { STRUCK } from "../../base/erased-words.ts";
import { rankOf, SEVERITIES, Severity, StatedFinding } from "../../debate/findings.ts";
import { Location } from "../../material/diff-quotes.ts";

/** What a reviewer says of a finding from an earlier review. */
export const Ruling = z.object({
  id: z.string(),
  position: z.enum(["stands", "overstated", "wrong", "fixed"]),
  reason: z.string().catch(""),
});
export type Ruling = z.infer<typeof Ruling>;

/** `outside`: on no line that the diff shows. */
export const Place = Location.extend({ outside: z.boolean().optional() });
export type Place = z.infer<typeof Place>;

/** A finding whose quote has been found. */
export const Finding = StatedFinding.extend({
  ...Place.shape,
  /** Code that takes the place of the whole lines `line` to `lastLine`, where the fix is exactly that. */
  replacement: z.string().optional(),
  /** Those who raised it without seeing each other's findings. */
  raisedBy: z.array(z.string()),
  /** How the others put it. */
  alsoClaimed: z.array(z.string()).optional(),
  /** The lowest severity that any of them gave it. */
  mildest: Severity.optional(),
});
export type Finding = z.infer<typeof Finding>;

/** A finding in a report. */
export const Judged = Finding.extend({
  /** From the file and the code that it first quoted, so it holds across pushes and runs. */
  id: z.string(),
  /** What people call it in the room, as in `dismiss 3`. It is 0 for one that was dismissed before it came here. */
  number: z.number(),
  /** Set once there is an earlier review to compare with. Erasure may have struck a word of "still open". */
  status: z
    .enum(["new", "still open", "unconfirmed"])
    .or(z.templateLiteral([z.string(), STRUCK, z.string()]))
    .optional(),
  /** The check lowered its severity. */
  overstated: z.object({ from: Severity, reason: z.string() }).optional(),
  /** It was due a check, which gave no usable answer. */
  unchecked: z.boolean().optional(),
  /** People have put it away. In a stored report, that was outside this room. */
  dismissed: z.object({ by: z.object({ id: z.string(), name: z.string() }).optional() }).optional(),
  /** Why it counts as fixed. */
  evidence: z.string().optional(),
  /** Reviewers' objections, which only the reports of release 0.1 hold. */
  disputes: z
    .array(z.object({ by: z.string(), position: z.enum(["overstated", "wrong"]), reason: z.string() }))
    .optional(),
});
export type Judged = z.infer<typeof Judged>;

export const worstOf = (severities: (Severity | undefined)[]): Severity | undefined =>
  SEVERITIES.find((severity) => severities.includes(severity));

export const byUrgency = (a: Finding, b: Finding): number =>
  rankOf(a.severity) - rankOf(b.severity) || b.raisedBy.length - a.raisedBy.length;

/** Findings are shown to models under these ids, by their place in a list. */
const idOf = (index: number): string => `F${index + 1}`;

export const answerOn = <T extends { id: string }>(answers: T[], index: number): T | undefined =>
  answers.find(({ id }) => id.trim().toUpperCase() === idOf(index));

export const findingText = (
  { file, line, removed, severity, quote, claim, fix }: Finding,
  index: number,
): string =>
  `id: ${idOf(index)}\n${file}:${line}${removed ? " (removed)" : ""}, ${severity}\nquote: ${quote}\nclaim: ${claim}\nfix: ${fix}`;
