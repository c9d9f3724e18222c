import PQueue from "p-queue";
import { Problem } from "../src/base/problem.ts";
import { promptFile } from "../src/base/prompt-file.ts";
import { CAP_SETTINGS } from "../src/models/settings.ts";
import type { Lab } from "./lab.ts";

export const prompt = promptFile(new URL("prompts.md", import.meta.url));

export interface Score {
  label: string;
  count: number;
  outOf: number;
  /** The share that guessing would get. */
  chance?: number;
}

export interface Result {
  scores: Score[];
  /** Why each trial that counts in no score was left out. */
  leftOut: string[];
  /** How each trial came out, where there are few. */
  notes?: string[];
}

export interface Measure {
  title: string;
  /** The most calls that it makes to each model, repairs and retries aside. */
  calls: { voice: number; record: number };
  run(lab: Lab): Promise<Result>;
}

const TRIALS_AT_ONCE = 3;
/** The bot's own words would send the reader to a setting that a run does not use. */
const CAP_REACHED = "The next call could have passed the cap: raise --cap.";

/** A trial that fails is left out whole, so that an outage or the cap counts against neither side. */
export async function runTrials<Case, Outcome>(
  cases: Case[],
  trial: (each: Case) => Promise<Outcome>,
  atOnce = TRIALS_AT_ONCE,
): Promise<{ outcomes: Outcome[]; leftOut: string[] }> {
  const outcomes: Outcome[] = [];
  const leftOut: string[] = [];
  await new PQueue({ concurrency: atOnce }).addAll(
    cases.map((each) => async () => {
      try {
        outcomes.push(await trial(each));
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        leftOut.push(error.message.includes(CAP_SETTINGS.month) ? CAP_REACHED : error.message);
      }
    }),
  );
  return { outcomes, leftOut };
}

export const scoreOf = (label: string, trials: boolean[]): Score => ({
  label,
  count: trials.filter(Boolean).length,
  outOf: trials.length,
});
