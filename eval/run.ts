import { confirm } from "@clack/prompts";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { openEnvironment } from "../src/app/env-approval.ts";
import { readModelSettings } from "../src/app/model-settings.ts";
import { checkNames } from "../src/app/settings.ts";
import { EXIT } from "../src/base/exit.ts";
import { printable } from "../src/base/invisible.ts";
import { Problem } from "../src/base/problem.ts";
import { plantedBugs } from "./bugs.ts";
import { openLab } from "./lab.ts";
import { barePushback } from "./pushback.ts";
import { estimateText, resultText } from "./report.ts";
import { distinctVoices } from "./voices.ts";

const MEASURES = { bugs: plantedBugs(), pushback: barePushback(), voices: distinctVoices() };

function dollarsIn(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) === 0)
    throw new InvalidArgumentError("Write a number above 0, such as 2 or 0.5.");
  return Number(text);
}

async function evaluate(options: { only?: keyof typeof MEASURES; cap: number; yes?: true }): Promise<number> {
  const environment = await openEnvironment(process.env, process.cwd());
  checkNames(environment, console.error);
  const settings = readModelSettings(environment);
  if (settings.offline)
    throw new Problem(
      "The evaluation needs a model: set ANTHROPIC_API_KEY, or see docs/models.md for others.",
    );
  const measures = options.only ? [MEASURES[options.only]] : Object.values(MEASURES);
  console.log(`${estimateText(settings, measures)}\nThe run stops at $${options.cap}; --cap changes that.`);
  if (!options.yes) {
    if (!process.stdin.isTTY) throw new Problem("Nothing was spent. Add --yes to go ahead.");
    if ((await confirm({ message: "Go ahead?", initialValue: false })) !== true) return EXIT.done;
  }

  const lab = await openLab(environment, options.cap);
  try {
    let isWhole = true;
    for (const measure of measures) {
      const result = await measure.run(lab);
      console.log(`\n${printable(resultText(measure.title, result))}`);
      isWhole &&= result.leftOut.length === 0;
    }
    const { dollars, tokens } = await lab.spent();
    const unpriced = tokens > 0 ? `, and ${tokens.toLocaleString("en")} tokens at no known price` : "";
    console.log(`\nSpent $${dollars.toFixed(2)}${unpriced}.`);
    return isWhole ? EXIT.done : EXIT.failed;
  } finally {
    await lab.close();
  }
}

const program = new Command("npm run eval --")
  .description("Measure the personas on the model in your settings. docs/evaluation.md gives the method.")
  .addOption(new Option("--only <measure>", "run one measure").choices(Object.keys(MEASURES)))
  .option("--cap <dollars>", "the most that the run may spend", dollarsIn, 3)
  .option("--yes", "do not ask before spending")
  .exitOverride();

try {
  process.exitCode = await evaluate(program.parse().opts());
} catch (error) {
  if (error instanceof Problem) console.error(printable(error.message));
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.done : EXIT.wrongUse;
}
