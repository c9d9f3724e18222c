import { z } from "zod";
import { shorten } from "../../base/wording.ts";
import type { StepContext } from "../../core/steps/step.ts";
import { applyGroups, askForGroups, Groups, sameWords } from "../../debate/grouping.ts";
import { squeeze } from "../../material/diff-quotes.ts";
import type { Code, Review } from "./code.ts";
import { answerOn, byUrgency, type Finding, type Judged, Place } from "./findings.ts";
import { t } from "./lines.ts";
import type { BlindRound } from "./reviewers.ts";

/** What is worked out between the reading and the checks. */
export const Sorting = z.object({
  groups: Groups,
  /** For each earlier finding, where its quote is now. */
  places: z.array(Place.nullable()),
});
export type Sorting = z.infer<typeof Sorting>;

/** What the reading showed of an earlier finding. One that is `doubtful` is checked. */
export interface Earlier {
  /** At the place where its quote is now, if it is anywhere. */
  finding: Judged;
  state: "open" | "doubtful" | "fixed" | "dismissed";
  /** Its quote is still there, or a reviewer says why it stands. */
  isSeen: boolean;
  evidence?: string;
}

/** Claims that are taken for one fault. */
export interface Point {
  earlier?: Earlier;
  /** The most urgent first. Those who said the very same share one. */
  claims: Finding[];
}

/** An earlier finding was made on other line numbers. */
type Claim = { finding: Finding; earlier?: number };

const areIdentical = (one: Claim, other: Claim): boolean => {
  const [a, b] = [one.finding, other.finding];
  if (a.file !== b.file || !sameWords(a.claim, b.claim)) return false;
  const overlap = a.removed === b.removed && a.line <= b.lastLine && b.line <= a.lastLine;
  return overlap || (one.earlier !== undefined && squeeze(a.quote) === squeeze(b.quote));
};

/** The earlier findings, and then each different thing that was said this time. */
function claimsOf({ earlier }: Review, blind: BlindRound | undefined): Claim[] {
  const raised = (blind?.answers ?? []).flatMap(({ answer }) => answer.findings).sort(byUrgency);
  const fresh = applyGroups(
    raised.map((finding) => ({ finding })),
    [],
    { identical: areIdentical },
  );
  return [
    ...earlier.map((finding, index) => ({ finding, earlier: index })),
    ...fresh.map(([{ finding }, ...others]) => {
      const same = [finding, ...others.map((other) => other.finding)];
      const raisedBy = [...new Set(same.flatMap((each) => each.raisedBy))];
      return { finding: { ...finding, raisedBy, mildest: same.at(-1)?.severity } };
    }),
  ];
}

export async function sort(
  review: Review,
  blind: BlindRound | undefined,
  code: Code,
  context: StepContext,
): Promise<Sorting> {
  const places: Sorting["places"] = [];
  for (const old of review.earlier) {
    const place = (await code.locate(old))?.place;
    places.push(place?.removed === old.removed ? place : null);
  }
  const claims = claimsOf(review, blind);
  const texts = claims.map(
    ({ finding: { file, line, quote, claim, fix } }) =>
      `${file}:${line} ${shorten(quote, 200)}\n${claim}\nFix: ${fix}`,
  );
  const hasPairs = claims.length > Math.max(1, review.earlier.length);
  return { places, groups: hasPairs ? await askForGroups(context, texts) : [] };
}

export function pointsOf(
  review: Review,
  blind: BlindRound | undefined,
  sorting: Sorting | undefined,
): Point[] {
  const earlier = review.earlier.map((old, index) =>
    revisit(review, blind, index, old, sorting?.places[index]),
  );
  const stateOf = (claim: Claim): Earlier["state"] | undefined => earlier[claim.earlier ?? -1]?.state;
  const groups = applyGroups(claimsOf(review, blind), sorting?.groups ?? [], {
    identical: areIdentical,
    // What joins a dismissed finding is never shown, so that takes more than the model's word.
    apart: (a, b) =>
      b.earlier !== undefined || (stateOf(a) === "dismissed" && a.finding.file !== b.finding.file),
  });
  return groups.map((group) => {
    const claims = group.filter((claim) => claim.earlier === undefined).map(({ finding }) => finding);
    const old = earlier[group[0].earlier ?? -1];
    const isRaisedAgain = old?.state === "fixed" && claims.length > 0;
    return { earlier: isRaisedAgain ? { ...old, state: "doubtful" } : old, claims };
  });
}

/** A quote that has gone proves nothing: the line may only have been reworded, or be missing from this diff. */
function revisit(
  review: Review,
  blind: BlindRound | undefined,
  index: number,
  old: Judged,
  place?: Place | null,
): Earlier {
  const { submission, dismissed, isRetry } = review;
  const finding = place ? { ...old, outside: undefined, ...place } : { ...old, replacement: undefined };
  const rulings = (blind?.answers ?? []).flatMap(({ seat, answer }) => {
    const ruling = answerOn(answer.rulings, index);
    return ruling?.reason.trim() ? { ...ruling, by: seat.name } : [];
  });
  const forFixed = rulings.filter(({ position }) => position === "fixed");
  const stands = rulings.some(({ position }) => position === "stands");
  const seen = { finding, isSeen: Boolean(place) || stands };
  if (dismissed.includes(old)) return { ...seen, state: "dismissed" };
  if (isRetry)
    return { finding, isSeen: old.status !== "unconfirmed", state: old.unchecked ? "doubtful" : "open" };

  const { files, isOnePull } = submission;
  const isChanged = files.some(({ path, from }) => path === old.file || from === old.file);
  // A pull request is the whole change, so a file that has left it is as it was before.
  const wasInPull =
    !old.outside && submission.pulls.some(({ link }) => link && old.link?.startsWith(`${link}/`));
  if (isOnePull && wasInPull && !isChanged && files.every(({ unread }) => !unread))
    return { ...seen, state: "fixed", evidence: t("leftPull") };

  const agreeing = new Set(forFixed.map(({ by }) => by)).size;
  const present = new Set(blind?.answers.map(({ seat }) => seat.name)).size;
  const isUnanimous = !stands && agreeing === present && agreeing * 2 > submission.reviewers.length;
  if (isUnanimous && (isChanged || !place)) return { ...seen, state: "fixed", evidence: forFixed[0]?.reason };
  return { ...seen, state: place && forFixed.length === 0 && !old.unchecked ? "open" : "doubtful" };
}
