import { z } from "zod";
import { shuffled } from "../src/base/digest.ts";
import { Problem } from "../src/base/problem.ts";
import { isSaid } from "../src/core/log/room.ts";
import { material } from "../src/core/steps/material.ts";
import { anonymised } from "../src/debate/blind.ts";
import type { Lab } from "./lab.ts";
import { type Measure, prompt, type Result, runTrials, scoreOf } from "./measure.ts";
import { TOPICS } from "./questions.ts";

/** What is typed to seat each. The Team is heard both ways, since in `session` one call writes every voice. */
const CASTS = [
  "the-team --mode session",
  "the-team --mode subagent",
  "code-review-crew",
  "anti-consensus-club",
];
const MOST_VOICES = 5;
const CLASH_TURNS = 2;

export const distinctVoices = (casts = CASTS, topics = TOPICS): Measure => ({
  title: "Voices told apart",
  calls: {
    voice: casts.length * topics.length * (MOST_VOICES + CLASH_TURNS),
    record: casts.length * topics.length * MOST_VOICES,
  },
  async run(lab) {
    const result: Result = { scores: [], leftOut: [] };
    for (const cast of casts) {
      const { outcomes, leftOut } = await runTrials(topics, (topic) => guessAuthors(lab, `${cast} ${topic}`));
      const score = scoreOf(
        cast,
        outcomes.flatMap(({ guesses }) => guesses),
      );
      result.scores.push({ ...score, chance: outcomes[0]?.chance });
      result.leftOut.push(...leftOut);
    }
    return result;
  },
});

/** Each persona's first turn is judged in a call of its own, so that none is got by elimination. */
async function guessAuthors(lab: Lab, words: string): Promise<{ guesses: boolean[]; chance: number }> {
  const { talk, setup } = await lab.open(words);
  const turns = setup.cast.flatMap(
    ({ code }) => talk.filter(isSaid).find(({ speaker }) => speaker.code === code) ?? [],
  );
  if (turns.length === 0) throw new Problem("No persona spoke.");
  const names = setup.cast.map(({ name }) => name);
  const schema = z.object({ author: z.enum(names) });
  const guesses: boolean[] = [];
  for (const { speaker, text } of turns) {
    const cards = shuffled(setup.cast, text)
      .map(({ name, title, persona }) => material("character", persona, { name, title }))
      .join("\n");
    const task = prompt("whose-line", { cards, line: anonymised("line", [text], names, "") });
    const { author } = await lab.answer(schema, "record", prompt("judge"), task);
    guesses.push(author === speaker.name);
  }
  return { guesses, chance: 1 / names.length };
}
