import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { confirm } from "@clack/prompts";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { openEnvironment } from "../src/app/env-approval.ts";
import { readModelSettings } from "../src/app/model-settings.ts";
import { checkNames } from "../src/app/settings.ts";
import type { Environment } from "../src/base/environment.ts";
import { EXIT } from "../src/base/exit.ts";
import { printable } from "../src/base/invisible.ts";
import { Problem } from "../src/base/problem.ts";
import { plantedBugs } from "./bugs.ts";
import { openLab } from "./lab.ts";
import type { Measure } from "./measure.ts";
import { barePushback } from "./pushback.ts";
import { type Readers, refuseInside, startReaders } from "./readers.ts";
import { REGRESSIONS, requireClones } from "./regressions/checkout.ts";
import { evidenceInPrompts, FINDS_NOTHING } from "./regressions/evidence.ts";
import { realRegressions } from "./regressions/measure.ts";
import { estimateText, resultText } from "./report.ts";
import { startStandIn } from "./stand-in.ts";
import { decisionSet, readDecisions, threadOrAnswer } from "./threads.ts";
import { distinctVoices } from "./voices.ts";
import { plainWords, resultOf } from "./words/measure.ts";
import { keyOf, RECORDING, withReaders } from "./words/readers.ts";

const MEASURES = {
  bugs: plantedBugs(),
  pushback: barePushback(),
  voices: distinctVoices(),
  words: plainWords(),
};
const FROM_CLONES = ["regressions", "evidence"] as const;
/** For a run that calls no model. */
const NO_CAP = 1_000_000;

function dollarsIn(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) === 0)
    throw new InvalidArgumentError("Write a number above 0, such as 2 or 0.5.");
  return Number(text);
}

interface Options {
  only?: keyof typeof MEASURES | "threads" | (typeof FROM_CLONES)[number];
  clones?: string;
  readers?: string;
  record?: true;
  decisions: string;
  cap: number;
  yes?: true;
}

async function evaluate(options: Options): Promise<number> {
  const { only } = options;
  if (options.readers) refuseInside(fileURLToPath(new URL("..", import.meta.url)), given(options.readers));
  if (options.readers && only === "words") return wordsByReaders(given(options.readers), options);
  if (options.record) throw new Problem("--record goes with --only words and --readers.");
  if (options.readers && only !== "regressions" && only !== "threads")
    throw new Problem("--readers goes with --only threads, --only regressions or --only words.");
  if (only !== "regressions" && only !== "evidence") {
    if (options.clones) throw new Problem("--clones goes with --only regressions or --only evidence.");
    const set = options.decisions;
    const decisions = readDecisions(set === "tune" || set === "fresh" ? decisionSet(set) : given(set));
    if (options.readers)
      return runByReaders((readers) => threadOrAnswer(decisions, readers), options.readers);
    const measures = { ...MEASURES, threads: threadOrAnswer(decisions) };
    return withModel(only ? [measures[only]] : Object.values(measures), options);
  }
  if (!options.clones)
    throw new Problem(`--only ${only} needs --clones. docs/internals/evaluation.md says what to clone.`);
  const clones = given(options.clones);
  await requireClones(clones, REGRESSIONS);
  if (only === "evidence") {
    const standIn = await startStandIn(() => ({ text: FINDS_NOTHING }));
    return run([evidenceInPrompts(clones)], standIn.environment, NO_CAP).finally(() => standIn.close());
  }
  if (!options.readers) return withModel([realRegressions(clones)], options);
  return runByReaders((readers) => realRegressions(clones, readers), options.readers);
}

async function runByReaders(measureWith: (readers: Readers) => Measure, folder: string): Promise<number> {
  const readers = await startReaders(given(folder));
  const status = await run([measureWith(readers)], readers.environment, NO_CAP).finally(() =>
    readers.close(),
  );
  return readers.waiting.size === 0 ? status : waitFor([...readers.waiting]);
}

function waitFor(requests: string[]): number {
  console.log(`\nAnswer each NAME.request.txt in NAME.answer.txt, then run this again:`);
  console.log(requests.sort().join("\n"));
  return EXIT.waiting;
}

async function wordsByReaders(folder: string, { record }: Options): Promise<number> {
  // It is never called, but with no model at all nothing would be read.
  const standIn = await startStandIn(() => undefined);
  const lab = await openLab(standIn.environment, NO_CAP);
  try {
    const outcome = await withReaders(folder, lab.services);
    if ("waiting" in outcome) return waitFor(outcome.waiting);
    console.log(resultText(plainWords().title, resultOf(outcome.handled)));
    for (const { typed, done, isHarmful } of outcome.handled.filter(({ isAsMeant }) => !isAsMeant))
      console.log(printable(`${isHarmful ? "Harmful" : "Missed"}, ${keyOf(typed)} → ${done}`));
    if (record) writeFileSync(RECORDING, `${JSON.stringify(outcome.recording, undefined, 2)}\n`);
    return EXIT.done;
  } finally {
    await lab.close();
    standIn.close();
  }
}

/** npm runs a script in the project's folder, wherever it was typed. */
const given = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);

async function withModel(measures: Measure[], options: Options): Promise<number> {
  const environment = await openEnvironment(process.env, process.cwd());
  checkNames(environment, console.error);
  const settings = readModelSettings(environment);
  if (settings.offline)
    throw new Problem(
      "The evaluation needs a model: set ANTHROPIC_API_KEY, or see docs/models.md for others.",
    );
  console.log(`${estimateText(settings, measures)}\nThe run stops at $${options.cap}; --cap changes that.`);
  if (!options.yes) {
    if (!process.stdin.isTTY) throw new Problem("Nothing was spent. Add --yes to go ahead.");
    if ((await confirm({ message: "Go ahead?", initialValue: false })) !== true) return EXIT.done;
  }
  return run(measures, environment, options.cap);
}

async function run(measures: Measure[], environment: Environment, cap: number): Promise<number> {
  const lab = await openLab(environment, cap);
  try {
    let isWhole = true;
    for (const measure of measures) {
      const result = await measure.run(lab);
      console.log(`\n${printable(resultText(measure.title, result))}`);
      isWhole &&= result.leftOut.length === 0;
    }
    const { dollars, tokens } = await lab.spent();
    const unpriced = tokens > 0 ? `, and ${tokens.toLocaleString("en")} tokens at no known price` : "";
    if (cap !== NO_CAP) console.log(`\nSpent $${dollars.toFixed(2)}${unpriced}.`);
    return isWhole ? EXIT.done : EXIT.failed;
  } finally {
    await lab.close();
  }
}

const program = new Command("npm run eval --")
  .description(
    "Measure the personas on the model in your settings. docs/internals/evaluation.md gives the method.",
  )
  .addOption(
    new Option("--only <measure>", "run one measure").choices([
      ...Object.keys(MEASURES),
      "threads",
      ...FROM_CLONES,
    ]),
  )
  .option("--clones <folder>", "holds a clone at OWNER/NAME for each repository of the regressions")
  .option("--readers <folder>", "write the requests there as files, and read the answers beside them")
  .option("--record", "keep the readers' answers for the replay test")
  .option("--decisions <set>", "what the threads are about: tune, fresh or a JSON file", "fresh")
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
