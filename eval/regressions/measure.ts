import { Problem } from "../../src/base/problem.ts";
import { askCrew, askPlainly, numbered } from "../bugs.ts";
import type { Lab } from "../lab.ts";
import { type Measure, runTrials, type Score, scoreOf } from "../measure.ts";
import type { Readers } from "../readers.ts";
import { type Checkout, type Regression, REGRESSIONS, withCheckout } from "./checkout.ts";
import { givenIn, nameOf, SEEN, showsEvidence } from "./evidence.ts";
import { judge, type Label } from "./judge.ts";

interface Side {
  sawEvidence: boolean;
  shown: Label[];
}

interface Outcome {
  name: string;
  crew: Side;
  plain: Side;
  /** The crew's claims that were folded into another finding. */
  merged: Label[];
}

/** Five readings, the checks and the plain prompt, each with a few tool calls; then the grouping and the judge. */
const CALLS = { voice: 20, record: 20 };

export const realRegressions = (clones: string, readers?: Readers, regressions = REGRESSIONS): Measure => ({
  title: "Real regressions, model-labelled",
  calls: { voice: regressions.length * CALLS.voice, record: regressions.length * CALLS.record },
  async run(lab) {
    const trial = (regression: Regression): Promise<Outcome> =>
      withCheckout(clones, regression, (checkout) =>
        lab.inFolder(checkout.folder, (there) => compare(there, checkout, regression, readers)),
      );
    const { outcomes, leftOut } = await runTrials(regressions, trial, 1);
    const lost = outcomes.flatMap(({ crew, merged }) =>
      merged
        .filter(({ truth }) => truth === "true")
        .map(({ point }) => !crew.shown.some((shown) => shown.point === point)),
    );
    return {
      scores: [
        ...scoresOf(
          "crew",
          outcomes.map(({ crew }) => crew),
        ),
        scoreOf("crew: true claims lost in merging", lost),
        ...scoresOf(
          "plain prompt",
          outcomes.map(({ plain }) => plain),
        ),
      ],
      leftOut,
      notes: outcomes.map(
        ({ name, crew, plain }) => `${name}: crew ${wordFor(crew)}, plain ${wordFor(plain)}`,
      ),
    };
  },
});

async function compare(
  lab: Lab,
  checkout: Checkout,
  regression: Regression,
  readers?: Readers,
): Promise<Outcome> {
  const answered = <T>(work: Promise<T>): Promise<T | undefined> => readers?.unlessWaiting(work) ?? work;
  const waits = new Problem("It waits for answers.");
  const crew = await answered(askCrew(lab, checkout.diff));
  // Taken before the judge is asked, whose prompt gives the bug away.
  const given = givenIn(lab.requests);
  const plain = await answered(askPlainly(lab, checkout.diff));
  if (!crew || !plain) throw waits;

  const merged = crew.flatMap((finding) =>
    (finding.alsoClaimed ?? []).map((claim) => ({ ...finding, claim })),
  );
  const labels = await answered(judge(lab, checkout, regression, [...crew, ...merged, ...plain]));
  if (!labels) throw waits;
  const labelled = (claims: typeof plain): Label[] => claims.flatMap((claim) => labels.get(claim) ?? []);
  return {
    name: nameOf(regression),
    crew: { sawEvidence: showsEvidence(given, checkout, regression), shown: labelled(crew) },
    plain: {
      sawEvidence: showsEvidence(numbered(checkout.diff), checkout, regression),
      shown: labelled(plain),
    },
    merged: labelled(merged),
  };
}

const missed = ({ shown }: Side): boolean => !shown.some(({ isTheRegression }) => isTheRegression);
const wordFor = (side: Side): string => (missed(side) ? "missed" : "found");

const repeatsIn = ({ shown }: Side): boolean[] =>
  shown.map(({ point }, index) => shown.findIndex((other) => other.point === point) < index);

const scoresOf = (who: string, sides: Side[]): Score[] => [
  scoreOf(
    `${who}: ${SEEN}`,
    sides.map(({ sawEvidence }) => sawEvidence),
  ),
  scoreOf(`${who}: regressions missed`, sides.map(missed)),
  scoreOf(
    `${who}: false findings`,
    sides.flatMap(({ shown }) => shown.map(({ truth }) => truth === "false")),
  ),
  scoreOf(`${who}: duplicates`, sides.flatMap(repeatsIn)),
];
