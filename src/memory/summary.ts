import { z } from "zod";
import { promptFile } from "../base/prompt-file.ts";
import { countOf } from "../base/wording.ts";
import { type DeclaredResult, declareResult } from "../core/log/declared.ts";
import { type Line, type Room, talkAfter } from "../core/log/room.ts";
import { material } from "../core/steps/material.ts";
import type { StepContext, Outcome, Step } from "../core/steps/step.ts";
import { ModelError } from "../models/call.ts";
import { linesInPortions, excerptOf, tokensOf } from "./excerpt.ts";
import { runsOf } from "./recurring-step.ts";

const prompt = promptFile(new URL("prompts.md", import.meta.url));

// The talk in a prompt moves between these two sizes. Their ratio bounds what a long room costs, and
// their difference is how long the cache lasts.
const KEEP_TOKENS = 11_000;
const SUMMARISE_TOKENS = 4500;
const KEEP_LINES = 6;
const SUMMARY_WORDS = 350;
const RETRY_MS = 60_000;

const NoValue = z.undefined();
const summarised = (run: number): DeclaredResult<undefined> => declareResult(`summary:${run}`, NoValue);

/** A short line counts as a longer one, so that 500 of them are enough to start summarising. */
const weightOf = (line: Line): number => Math.max(tokensOf(line), 50);

/** Adds the oldest talk that no summary covers to a new one, which replaces the last. */
export function summarySteps(room: Room): Step[] {
  const previous = room.summaries.at(-1);
  const [first] = room.talk;
  if (room.status !== "open" || !first) return [];
  const lines = linesToSummarise(talkAfter(room, previous?.sources.last ?? 0));
  if (lines.reduce((sum, line) => sum + weightOf(line), 0) < SUMMARISE_TOKENS) return [];

  const { next, failure: failed } = runsOf(room, summarised);
  if (failed && talkAfter(room, failed.seq).length === 0) return [];

  const run = async (context: StepContext): Promise<Outcome> => {
    let text = previous?.text ?? "";
    let last = 0;
    for (const portion of linesInPortions(lines, context.promptLimit({ role: "record" }))) {
      // One portion to a step, so that each is paid for once; but a divided line is read to its end.
      if (last > 0 && portion[0]?.seq !== last) break;
      last = portion.at(-1)?.seq ?? last;
      text = context.offline ? countUpTo(room, last) : await summarise(text, portion, context);
    }
    const sources = { first: first.seq, last };
    return { sources, entries: [{ type: "summary", text, sources }] };
  };
  return [{ key: next.key, background: true, at: failed && failed.at + RETRY_MS, run }];
}

/** All but the newest lines, which personas always read word for word. */
function linesToSummarise(lines: Line[]): Line[] {
  let kept = 0;
  const newestToSummarise = lines.findLastIndex((line) => (kept += weightOf(line)) > KEEP_TOKENS);
  return lines.slice(0, Math.max(0, Math.min(newestToSummarise + 1, lines.length - KEEP_LINES)));
}

const countUpTo = (room: Room, last: number): string =>
  `${countOf((room.abridged?.lines ?? 0) + room.talk.length - talkAfter(room, last).length, "earlier message")}, not summarised: no model was connected.`;

async function summarise(summary: string, lines: Line[], context: StepContext): Promise<string> {
  const text = await context.write({
    role: "record",
    task: prompt("summarise", { words: SUMMARY_WORDS }),
    upTo: 0,
    material: [
      ...(summary ? [{ kind: "text" as const, text: material("summary", summary) }] : []),
      excerptOf(lines),
    ],
    maxTokens: 4000,
  });
  if (!text.trim()) throw new ModelError("malformed", "The model's summary was empty.");
  return text.trim();
}
