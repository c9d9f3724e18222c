import { lastByKey } from "../../base/lists.ts";
import type { Logged, Result } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { t } from "./lines.ts";
import { ANSWER, draftResult, type Plan } from "./state.ts";

interface LatestDraft {
  count: number;
  result?: Omit<Logged<Result>, "value">;
  plan?: Plan;
  /** What the chair asked first. Its answers can be changed until the meeting starts. */
  questions: Plan["unclear"];
}

/** The newest attempt at an agenda, and how many there have been. */
export function latestDraft(room: Room): LatestDraft {
  const latest: LatestDraft = { count: 0, questions: [] };
  for (let result; (result = draftResult(latest.count + 1).logged(room)); latest.count++) {
    latest.result = result;
    if (!result.failure) latest.plan = draftResult(latest.count + 1).read(room);
    if (latest.plan?.unclear.length) latest.questions = latest.plan.unclear;
  }
  return latest;
}

export interface Answer {
  /** The question's, from 1. */
  number: number;
  question: string;
  answer: string;
  name: string;
}

/** For each question, the answer that was pressed last. */
export function answersIn(room: Room): Answer[] {
  const { questions } = latestDraft(room);
  return lastByKey(ANSWER.all(room), ({ value }) => String(value.question)).flatMap(
    ({ by, value: { question: number, choice = 0 } }) => {
      const { question = "", answers = [] } = questions[number - 1] ?? {};
      const answer = answers[choice - 1];
      return answer === undefined ? [] : { number, question, answer, name: by?.name ?? t("someone") };
    },
  );
}
