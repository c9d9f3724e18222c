import { paragraphs } from "../../base/wording.ts";
import { undone } from "../../core/format/format.ts";
import { declareResult } from "../../core/log/declared.ts";
import { type Button, type Logged, notice, type Said } from "../../core/log/entry.ts";
import { isSaid, type Room } from "../../core/log/room.ts";
import { ownTurn } from "../../core/steps/speak.ts";
import { announce, type Outcome, type Step, type StepContext, stepFor } from "../../core/steps/step.ts";
import { rankOf, SEVERITIES } from "../../debate/findings.ts";
import { progressOf } from "../../debate/rounds.ts";
import { batchesOf, type Check, check, Checked, claimsIn } from "./checks.ts";
import { Code, type Review } from "./code.ts";
import { withDismissals } from "./dismissals.ts";
import type { Finding, Judged } from "./findings.ts";
import { droppedPastGate } from "./gate.ts";
import { reportResult } from "./history.ts";
import type { OtherReviews } from "./inherited.ts";
import { judge } from "./judge.ts";
import { t } from "./lines.ts";
import { pointsOf, sort, Sorting } from "./points.ts";
import { coverageOf, type Report } from "./report.ts";
import { blindReading, type BlindRound } from "./reviewers.ts";
import { partsFor } from "./submission.ts";
import { summaryOf } from "./summary.ts";
import type { TreeFinder } from "./trees.ts";

/** A step holds its whole prompt until it is answered, so a review in many parts takes a few at a time. */
const MOST_AT_ONCE = 25;
const MOST_BUTTONS = 10;

/** What a review still needs: the blind reading, the sorting of its claims, their checks, and last the report. */
export function stepsOf(room: Room, review: Review, trees: TreeFinder, others?: OtherReviews): Step[] {
  const { key, sources } = review;
  const {
    rounds: [blind],
    steps,
  } = progressOf(room, blindReading(room, review, trees));
  if (steps.length > 0) return steps.slice(0, MOST_AT_ONCE);
  if (blind && partsFor(review.submission).length > 1 && !room.results.has(`${key}/words`))
    return [announce(`${key}/words`, ...wordsAfterParts(room, review, blind))];

  const codeFor = (context: StepContext): Promise<Code> => Code.of(room, review, trees, context);
  const sorting = declareResult(`${key}/sorting`, Sorting);
  if (!sorting.logged(room)) {
    const run = async (context: StepContext): Promise<Outcome<Sorting>> => ({
      value: await sort(review, blind, await codeFor(context), context),
      sources,
    });
    return [stepFor(sorting, { who: t("name"), run })];
  }

  const points = pointsOf(review, blind, sorting.read(room));
  const batches = batchesOf(points).map((batch, index) => ({
    batch,
    result: declareResult(`${key}/check-${index}`, Checked),
  }));
  const checking = batches.map(({ batch, result }) =>
    stepFor(result, {
      who: t("name"),
      run: async (context) => ({
        value: await check(room, review, batch, await codeFor(context), context),
        sources,
      }),
    }),
  );
  const unchecked = undone(room, checking);
  if (unchecked.length > 0) return unchecked.slice(0, MOST_AT_ONCE);

  async function run({ leavesNoRecord }: StepContext): Promise<Outcome<Report>> {
    const checks = new Map<Finding, Check>();
    let checkFailure: string | undefined;
    for (const { batch, result } of batches) {
      const checked = result.read(room);
      checkFailure ??= checked?.failure ?? result.logged(room)?.failure;
      for (const [index, claim] of batch.flatMap(claimsIn).entries()) {
        const given = checked?.checks[index];
        if (given) checks.set(claim, given);
      }
    }
    const report = { ...judge(review, points, checks), ...coverageOf(review, blind), checkFailure };
    const standing = withDismissals(room, report);
    await others?.keep(room, review, standing.dismissed);
    const { text, documents } = summaryOf(standing, {
      hasRecord: !leavesNoRecord,
      isAttended: !room.setup.unattended,
    });
    const links = [...standing.findings, ...standing.fixed].flatMap(({ link }) => link ?? []);
    const buttons = room.setup.unattended
      ? undefined
      : standing.findings.slice(0, MOST_BUTTONS).map(dismissButton);
    const said = paragraphs(text, droppedPastGate(room, report) && t("unchecked"));
    const refutes = refutedTurns(room, review, report);
    return {
      value: report,
      sources,
      entries: [notice(said, { inTalk: true, sources, links, buttons, documents, refutes })],
    };
  }
  return [stepFor(reportResult(key), { who: t("name"), run })];
}

/** Reviewers speak before the check, and code cannot tell which of their claims a turn is about. */
function refutedTurns(room: Room, { frozenAt, earlier }: Review, { withdrawn }: Report): number[] {
  const isOf = (claim: Finding, { seq, speaker }: Logged<Said>): boolean =>
    claim.raisedBy.includes(speaker.name) &&
    seq > (earlier.some((old) => old.claim === claim.claim) ? room.since : frozenAt);
  return room.talk
    .filter(isSaid)
    .filter((turn) => withdrawn.some((claim) => isOf(claim, turn)))
    .map(({ seq }) => seq);
}

const dismissButton = ({ number }: Judged): Button => ({
  label: t("dismiss.button", { number }),
  command: `dismiss ${number}`,
  ask: t("dismiss.why"),
});

/** What each reviewer said of the part where they found the worst. */
const wordsAfterParts = (room: Room, { submission }: Review, blind: BlindRound): Said[] =>
  submission.reviewers.flatMap((persona) => {
    const [worst] = blind.answers
      .filter(({ seat }) => seat.persona === persona)
      .map(({ answer: { say, findings } }) => ({
        say,
        rank: Math.min(SEVERITIES.length, ...findings.map(({ severity }) => rankOf(severity))),
      }))
      .sort((a, b) => a.rank - b.rank);
    return worst ? ownTurn(room, persona, worst.say) : [];
  });
