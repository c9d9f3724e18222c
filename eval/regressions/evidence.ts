import { readFileSync } from "node:fs";
import { join } from "node:path";
import { askCrew, numbered } from "../bugs.ts";
import { type Measure, runTrials, scoreOf } from "../measure.ts";
import { type ModelRequest, textOf } from "../stand-in.ts";
import { type Checkout, type Regression, REGRESSIONS, withCheckout } from "./checkout.ts";

export const SEEN = "evidence seen";

/** What a model was given, tool results included. */
export const givenIn = (requests: ModelRequest[]): string =>
  requests
    .flatMap(({ messages }) => messages.filter(({ role }) => role === "user"))
    .map(({ content }) => textOf(content))
    .join("\n");

/** The line counts only after its own number, since the same words can stand elsewhere. */
export function showsEvidence(text: string, { folder }: Checkout, { evidence }: Regression): boolean {
  const code = readFileSync(join(folder, evidence.file), "utf8").split("\n")[evidence.line - 1]?.trim();
  if (!code) throw new Error(`${evidence.file} has no line ${evidence.line}.`);
  const number = new RegExp(`(?:^|:)\\s*${evidence.line}\\b[\\s+:]*$`);
  return text
    .split("\n")
    .some((row) => row.trimEnd().endsWith(code) && number.test(row.trimEnd().slice(0, -code.length)));
}

/** Answers any review with no findings, and calls no tool. */
export const FINDS_NOTHING = JSON.stringify({ findings: [], rulings: [], say: "Nothing from me." });

/** What is in the first prompts. Tools can only add to it. */
export const evidenceInPrompts = (clones: string, regressions = REGRESSIONS): Measure => ({
  title: "The line that shows the bug, before any tool is called",
  calls: { voice: 0, record: 0 },
  async run(lab) {
    const trial = (regression: Regression): Promise<{ crew: boolean; plain: boolean; note: string }> =>
      withCheckout(clones, regression, (checkout) =>
        lab.inFolder(checkout.folder, async (there) => {
          await askCrew(there, checkout.diff);
          const crew = showsEvidence(givenIn(there.requests), checkout, regression);
          const plain = showsEvidence(numbered(checkout.diff), checkout, regression);
          return { crew, plain, note: `${nameOf(regression)}: ${crew ? "seen" : "not seen"}` };
        }),
      );
    const { outcomes, leftOut } = await runTrials(regressions, trial, 1);
    const scores = [
      scoreOf(
        `crew: ${SEEN}`,
        outcomes.map(({ crew }) => crew),
      ),
      scoreOf(
        `plain prompt: ${SEEN}`,
        outcomes.map(({ plain }) => plain),
      ),
    ];
    return { scores, leftOut, notes: outcomes.map(({ note }) => note) };
  },
});

export const nameOf = ({ repository, commit, evidence }: Regression): string =>
  `${repository} ${commit.slice(0, 10)} (evidence in ${evidence.within})`;
