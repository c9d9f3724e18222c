import type { Footer } from "../../core/format/format.ts";
import type { Room } from "../../core/log/room.ts";
import { markdownText } from "../../record/escape.ts";
import { answersIn, latestDraft } from "./drafts.ts";
import { type Phrase, phrasesOf } from "./lines.ts";
import type { ItemOutcome } from "./outcome.ts";
import { answerButtons, questionName, startButton, verdictButtons } from "./posts.ts";
import { draftResult, START, verdictResult } from "./state.ts";
import { positionText, verdictText } from "./wording.ts";

/** What the chair's post of this name shows of all that has happened since, and the buttons that still work. */
export function footerOf(room: Room, name: string, outcomes: ItemOutcome[]): Footer | undefined {
  const { plan, count, questions } = latestDraft(room);
  if (!plan) return undefined;
  const phrase = phrasesOf(plan);
  const last = START.logged(room) !== undefined;

  const number = questions.findIndex((_, index) => questionName(index + 1) === name) + 1;
  if (number > 0) {
    const lines = answersIn(room)
      .filter((given) => given.number === number)
      .map((given) => markdownText(phrase("answered", given)));
    return last
      ? { lines, last }
      : { lines, buttons: answerButtons(questions[number - 1]?.answers ?? [], number) };
  }
  if (name === draftResult(count).key && !last) return { buttons: [startButton(phrase)] };

  for (const outcome of outcomes) {
    const { item, rounds, state } = outcome;
    const round = rounds.findIndex((_, index) => verdictResult(item, index + 1).key === name) + 1;
    if (round === 0) continue;
    if (round < rounds.length || !state) return { lines: [phrase("reopened")], last: true };
    return verdictFooter(room, outcome, phrase);
  }
  return undefined;
}

function verdictFooter(room: Room, outcome: ItemOutcome, phrase: Phrase): Footer {
  const { item, rounds, stances, accepted, verdict } = outcome;
  const given = verdictResult(item, rounds.length);
  const choice = ({ name, option }: { name: string; option: string }): Record<"name" | "option", string> => ({
    name: markdownText(name),
    option: positionText(outcome, option, phrase),
  });
  const lines = [
    accepted && `**${phrase("acceptedBy", choice(accepted))}**`,
    verdict !== given.read(room) && `**${phrase("now", { verdict: verdictText(outcome, phrase) })}**`,
    ...stances
      .filter(({ seq }) => seq > (given.logged(room)?.seq ?? 0))
      .map((stance) => phrase("backs", choice(stance))),
  ];
  return {
    lines: lines.flatMap((line) => line || []),
    buttons: accepted ? undefined : verdictButtons(outcome, phrase),
  };
}
