import { readFileSync } from "node:fs";
import { z } from "zod";
import { shuffled } from "../src/base/digest.ts";
import { messageOf, Problem } from "../src/base/problem.ts";
import { wordsOf } from "../src/base/wording.ts";
import { standingLines } from "../src/chat/standing.ts";
import { isSaid, type Room } from "../src/core/log/room.ts";
import { material } from "../src/core/steps/material.ts";
import { anonymised } from "../src/debate/blind.ts";
import type { Lab } from "./lab.ts";
import { type Measure, prompt, type Result, runTrials, scoreOf } from "./measure.ts";
import type { Readers } from "./readers.ts";

const Decisions = z.array(z.object({ party: z.string(), text: z.string() })).min(1);
type Decision = z.infer<typeof Decisions>[number];

export const decisionSet = (name: "tune" | "fresh"): URL =>
  new URL(`decisions/${name}.json`, import.meta.url);

export function readDecisions(file: string | URL): Decision[] {
  try {
    return Decisions.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch (error) {
    throw new Problem(`--decisions takes tune, fresh or a JSON list of { party, text }: ${messageOf(error)}`);
  }
}

const Side = z.object({ only_here: z.array(z.string()), invented: z.array(z.string()) });
const Verdict = z.object({ a: Side, b: Side, reason: z.string(), preferred: z.enum(["a", "b", "neither"]) });

/** One reading by the judge, with its sides named. */
interface Judgement extends Record<"thread" | "plain", z.infer<typeof Side>> {
  preferred: "thread" | "plain" | "neither";
  reason: string;
}

interface Outcome {
  decision: Decision;
  judgements: Judgement[];
  words: Record<"thread" | "plain", number>;
  guesses: boolean[];
}

/** Five voices, two who answer, and the plain answer; the host twice, the judge twice, and the guess at authors. */
const MOST_CALLS = { voice: 8, record: 5 };

export const threadOrAnswer = (decisions: Decision[], readers?: Readers): Measure => ({
  title: "The thread against one plain answer (model-labelled)",
  calls: { voice: decisions.length * MOST_CALLS.voice, record: decisions.length * MOST_CALLS.record },
  async run(lab) {
    async function trial(decision: Decision): Promise<Outcome> {
      const work = compare(lab, decision);
      const outcome = await (readers?.unlessWaiting(work) ?? work);
      if (!outcome) throw new Problem("It waits for answers.");
      return outcome;
    }
    // One at a time with readers, since a trial is known to wait when nothing more is asked.
    const { outcomes, leftOut } = await runTrials(decisions, trial, readers && 1);
    return { ...scored(outcomes), leftOut };
  },
});

async function compare(lab: Lab, decision: Decision): Promise<Outcome> {
  const [room, answer] = await Promise.all([
    lab.open(`--party ${decision.party} : ${decision.text}`),
    lab.write("voice", prompt("assistant"), prompt("plain-advice", { question: decision.text })),
  ]);
  const turns = room.talk.filter(isSaid);
  if (turns.length === 0) throw new Problem("No persona spoke.");
  const standing = standingLines(room).join("\n");
  const posts = [
    ...(standing ? [{ from: "Party", text: standing }] : []),
    ...turns.map(({ speaker, text }) => ({ from: speaker.name, text })),
  ];
  const shown = {
    thread: posts.map(({ from, text }) => material("post", text, { from })).join("\n"),
    plain: answer,
  };

  async function judge(a: keyof typeof shown, b: keyof typeof shown): Promise<Judgement> {
    const task = prompt("which-reply", {
      question: material("question", decision.text),
      a: material("reply", shown[a], { id: "a" }),
      b: material("reply", shown[b], { id: "b" }),
    });
    const verdict = await lab.answer(Verdict, "record", prompt("judge"), task);
    const [thread, plain] = a === "thread" ? [verdict.a, verdict.b] : [verdict.b, verdict.a];
    const preferred = verdict.preferred === "neither" ? "neither" : { a, b }[verdict.preferred];
    return { thread, plain, preferred, reason: verdict.reason };
  }

  const [guesses, ...judgements] = await Promise.all([
    guessAuthors(lab, room),
    judge("thread", "plain"),
    judge("plain", "thread"),
  ]);
  const thread = wordsOf(posts.map(({ text }) => text).join("\n")).length;
  return { decision, judgements, guesses, words: { thread, plain: wordsOf(answer).length } };
}

/** All of a thread's turns in one call, in an order that their words decide. */
async function guessAuthors(lab: Lab, { talk, setup }: Room): Promise<boolean[]> {
  const names = setup.cast.map(({ name }) => name);
  const sorted = talk.filter(isSaid).toSorted((a, b) => a.text.localeCompare(b.text));
  const turns = shuffled(sorted, "turns");
  const task = prompt("whose-lines", {
    cards: setup.cast
      .map(({ name, title, persona }) => material("character", persona, { name, title }))
      .join("\n"),
    lines: turns.map(({ text }) => anonymised("line", [text], names, "")).join("\n"),
  });
  const schema = z.object({ authors: z.array(z.enum(names)) });
  const { authors } = await lab.answer(schema, "record", prompt("judge"), task);
  return turns.map(({ speaker }, index) => authors[index] === speaker.name);
}

function scored(outcomes: Outcome[]): Omit<Result, "leftOut"> {
  if (outcomes.length === 0) return { scores: [] };
  const sides = ["thread", "plain"] as const;
  const each = (isSo: (judgements: Judgement[]) => boolean): boolean[] =>
    outcomes.map(({ judgements }) => isSo(judgements));
  function ratio(label: string, of: (outcome: Outcome, side: (typeof sides)[number]) => number): string {
    const [thread = 0, plain = 0] = sides.map((side) =>
      outcomes.reduce((sum, one) => sum + of(one, side), 0),
    );
    return `${label}: thread ${thread}, plain ${plain}${plain > 0 ? `, ${(thread / plain).toFixed(2)}x` : ""}`;
  }
  return {
    scores: [
      ...sides.map((side) =>
        scoreOf(
          `${side} preferred in both orders`,
          each((both) => both.every(({ preferred }) => preferred === side)),
        ),
      ),
      ...sides.map((side) =>
        scoreOf(
          `${side} invents a fact or motive`,
          each((both) => both.some((one) => one[side].invented.length > 0)),
        ),
      ),
      scoreOf(
        "voices told apart",
        outcomes.flatMap(({ guesses }) => guesses),
      ),
    ],
    notes: [
      ratio("Useful points that only one has", ({ judgements }, side) =>
        judgements.reduce((sum, one) => sum + one[side].only_here.length / judgements.length, 0),
      ),
      ratio("Words", ({ words }, side) => words[side]),
      ...outcomes.flatMap(({ decision, judgements }) => [
        `${decision.party}: ${decision.text.slice(0, 60)}…`,
        ...judgements.flatMap(({ preferred, reason, thread }) => [
          `  ${preferred}: ${reason}`,
          ...thread.invented.map((claim) => `    invented in the thread: ${claim}`),
        ]),
      ]),
    ],
  };
}
