import { z } from "zod";
import { type DeclaredResult, declareResult } from "../../core/log/declared.ts";
import type { Room } from "../../core/log/room.ts";
import type { Review } from "./code.ts";
import { Judged } from "./findings.ts";
import type { Submission } from "./submission.ts";

/** What reviews of the same change left behind outside this room: in its channel, or on its pull request. */
export const Inherited = z.object({
  /** Those that stood, and those that people dismissed. */
  findings: z.array(Judged),
  /** Of the code that they stood in. */
  digest: z.string().optional(),
});
export type Inherited = z.infer<typeof Inherited>;

export const inheritedResult = (key: string): DeclaredResult<Inherited> =>
  declareResult(`${key}/inherited`, Inherited);

/** All that a later review needs of a finding. */
export const carriedOver = (finding: Judged): Judged =>
  Judged.omit({ mildest: true, overstated: true, disputes: true, replacement: true }).parse(finding);

const claimsOf = ({ claim, alsoClaimed = [] }: Judged): string[] => [claim, ...alsoClaimed];

/** The id says only which code is quoted, and one line can have two faults. */
export const isSameFinding = (a: Judged, b: Judged): boolean =>
  a.id === b.id && claimsOf(a).some((claim) => claimsOf(b).includes(claim));

/**
 * What a review follows on from: the room's own last findings, or else those from outside, numbered from `next`.
 * A dismissal from outside holds either way. Nobody here needs a number for such a finding.
 */
export function earlierOf(own: Judged[] | undefined, outside: Judged[], next: number): Judged[] {
  const open = outside.filter(({ dismissed }) => !dismissed);
  const earlier = own ? [...own] : open.map((finding, index) => ({ ...finding, number: next + index }));
  for (const finding of outside.filter(({ dismissed }) => dismissed)) {
    const at = earlier.findIndex((each) => isSameFinding(each, finding));
    const known = earlier[at];
    if (known) earlier[at] = { ...known, dismissed: known.dismissed ?? finding.dismissed };
    else earlier.push({ ...finding, number: 0 });
  }
  return earlier;
}

/** How a room learns of the other reviews of its change, and tells later ones what was dismissed. */
export interface OtherReviews {
  read(room: Room, submission: Submission, signal: AbortSignal): Promise<Inherited>;
  keep(room: Room, review: Review, dismissed: Judged[]): Promise<void>;
}
