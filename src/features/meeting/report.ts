import { type FormatReport, plainPoints, type Section } from "../../record/format-report.ts";
import { type Phrase, phrasesOf } from "./lines.ts";
import { blindRoundOf, type Opinion, opinionOf } from "./opinions.ts";
import { type ItemOutcome, wordsIn } from "./outcome.ts";
import { planFacts } from "./posts.ts";
import type { Plan } from "./state.ts";
import {
  absences,
  shortPosition,
  concernsOf,
  gravestRisks,
  oneModel,
  positionText,
  qualifications,
  questionsOf,
  verdictText,
} from "./wording.ts";

export function meetingReport(plan: Plan, outcomes: ItemOutcome[]): FormatReport {
  const phrase = phrasesOf(plan);
  const { topic, goal, constraints, assumptions, unavailable } = plan;
  const experts = plan.experts.map(({ name }) => name);
  const results = outcomes.map((each) => resultOf(each, phrase));
  const facts = planFacts(plan, phrase);
  const movements = outcomes
    .filter(({ rounds }) => rounds.length > 0)
    .map((each) => movementOf(each, phrase));
  return {
    name: phrase("meeting"),
    data: { meeting: { topic, goal, constraints, assumptions, experts }, items: outcomes.map(dataOf) },
    caveats: [
      ...(outcomes.some(({ accepted }) => !accepted) ? [phrase("recommendation")] : []),
      ...oneModel(outcomes, phrase),
      ...unavailable.map((name) => phrase("unavailable", { name })),
      ...outcomes.flatMap((outcome) => absences(outcome, phrase)),
      ...outcomes.flatMap(({ item, overruled = [] }) =>
        overruled.length > 0 ? phrase("overruled", { item: item.number, items: overruled.join(", ") }) : [],
      ),
    ],
    sections: [
      { title: phrase("results"), inPost: true, points: plainPoints(results) },
      { title: phrase("meeting"), points: facts.map(([label, text]) => ({ text: `${label}: ${text}` })) },
      ...outcomes.flatMap((outcome) => sectionsOf(outcome, phrase)),
    ],
    movements,
    confirmsOwn: true,
  };
}

function resultOf(outcome: ItemOutcome, phrase: Phrase): string {
  const { item, accepted, conclusion } = outcome;
  const verdict = verdictText(outcome, phrase);
  if (!accepted) return `${item.question} ${verdict}${conclusion ? ` · ${phrase("notAccepted")}` : ""}`;
  const option = positionText(outcome, accepted.option, phrase);
  // People can overrule the experts, and then both are shown.
  const experts = accepted.option === conclusion?.id ? phrase(outcome.verdict) : verdict;
  return `${item.question} ${phrase("acceptedBy", { name: accepted.name, option })} (${experts})`;
}

const dataOf = (outcome: ItemOutcome): Record<string, unknown> => ({
  question: outcome.item.question,
  options: outcome.options,
  experts: outcome.experts.map(({ name }) => name),
  depends_on: outcome.item.dependsOn,
  premise_overruled: outcome.overruled ?? [],
  verdict: outcome.verdict,
  state: outcome.state ?? "unfinished",
  conclusion: outcome.conclusion ?? null,
  accepted: outcome.accepted ? { by: outcome.accepted.name, option: outcome.accepted.option } : null,
  rounds: outcome.rounds.map(({ answers }) =>
    answers.map(({ seat, answer }) => ({ by: seat.name, ...answer })),
  ),
  sides: outcome.sides,
  changes: outcome.changes,
  corroborated_by: outcome.corroboratedBy,
  independent_risks: outcome.independentRisks,
  open: outcome.open,
  missing: outcome.missing,
  questions: outcome.questions,
  absent: outcome.lost,
  actions: outcome.actions,
});

const movementOf = (
  { item, rounds, experts }: ItemOutcome,
  phrase: Phrase,
): NonNullable<FormatReport["movements"]>[number] => ({
  title: `${item.number}. ${item.question}`,
  rounds: rounds.map((_, index) => phrase("round", { round: index + 1 })),
  rows: experts.map(({ code, name }) => ({
    name,
    positions: rounds.map((round) => {
      const opinion = opinionOf(round, code);
      return opinion ? shortPosition(opinion.position, phrase) : null;
    }),
  })),
});

/** Concerns that are listed as risks are only pointed to, and the column is left out if all of them are. */
function opinionTable({ rounds, open, independentRisks }: ItemOutcome, phrase: Phrase): Section["table"] {
  const answers = blindRoundOf(rounds)?.answers ?? [];
  const listed = new Set([...open, ...independentRisks].map(({ text }) => text));
  const unlisted = ({ concerns }: Opinion): string => concerns.filter((text) => !listed.has(text)).join(" ");
  const rows = answers.map(({ seat, answer }) => [
    seat.name,
    shortPosition(answer.position, phrase),
    phrase(answer.confidence),
    wordsIn(answer),
    answer.evidence.join(" "),
    unlisted(answer) || (answer.concerns.length > 0 ? phrase("underRisks") : ""),
  ]);
  const header = (["expert", "position", "confidence", "reasons", "evidence", "concerns"] as const).map(
    (key) => phrase(key),
  );
  const width = answers.some(({ answer }) => unlisted(answer)) ? header.length : header.length - 1;
  return { header: header.slice(0, width), rows: rows.map((row) => row.slice(0, width)) };
}

function sectionsOf(outcome: ItemOutcome, phrase: Phrase): Section[] {
  const { item, options, sides, changes, actions } = outcome;
  const title = (text: string): string => `${item.number}. ${text}`;

  const movement = movementOf(outcome, phrase);
  const blind = blindRoundOf(outcome.rounds)?.answers ?? [];
  const unbacked = options.filter(({ id }) => !sides.some(({ position }) => position === id));
  // Reasons that have not changed since the blind round stand in its table.
  const isInTable = (name: string, words: string): boolean =>
    blind.some(({ seat, answer }) => seat.name === name && wordsIn(answer) === words);
  const sideLines = ({ position, voices }: ItemOutcome["sides"][number]): string[] => [
    `${positionText(outcome, position, phrase)} · ${voices.map(({ name }) => name).join(", ")}`,
    ...voices
      .filter(({ name, words }) => words && !isInTable(name, words))
      .map(({ name, words }) => `${name} · ${shortPosition(position, phrase)}: ${words}`),
  ];
  const changeLines = changes.map(({ from, to, ...change }) =>
    phrase("changed", { ...change, from: shortPosition(from, phrase), to: shortPosition(to, phrase) }),
  );
  const sections: Section[] = [
    {
      title: movement.title,
      points: plainPoints([
        verdictText(outcome, phrase),
        ...sides.flatMap(sideLines),
        ...unbacked.map(({ id }) => phrase("unbacked", { option: positionText(outcome, id, phrase) })),
        ...qualifications(outcome, phrase),
      ]),
    },
    {
      title: title(phrase("risks")),
      points: plainPoints([
        ...gravestRisks(outcome, phrase),
        ...concernsOf(outcome, phrase).map(({ text }) => text),
      ]),
    },
    { title: title(phrase("questions")), points: questionsOf(outcome, phrase).map(({ text }) => ({ text })) },
    { title: title(phrase("actions")), points: plainPoints(actions) },
    { title: title(phrase("opinions")), table: opinionTable(outcome, phrase) },
    {
      title: title(phrase("positions")),
      table: {
        header: [phrase("expert"), ...movement.rounds],
        rows: (movement.rounds.length > 1 ? movement.rows : []).map(({ name, positions }) => [
          name,
          ...positions.map((position) => position ?? phrase("absent")),
        ]),
      },
    },
    { title: title(phrase("changes")), points: plainPoints(changeLines) },
  ];
  return sections.filter((section) => (section.points ?? section.table?.rows)?.length);
}
