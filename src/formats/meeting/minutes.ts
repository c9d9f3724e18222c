import type { Annex, Section } from "../../record/annex.ts";
import { blindRoundOf, opinionOf } from "./opinions.ts";
import type { Outcome } from "./outcome.ts";
import type { Plan } from "./plan.ts";
import { basicsOf } from "./posts.ts";
import {
  absences,
  acceptanceText,
  briefly,
  gravestRisks,
  positionText,
  qualifications,
  verdictText,
} from "./wording.ts";
import { type Phrase, phrasesIn } from "./words.ts";

export function minutesOf(plan: Plan, outcomes: Outcome[]): Annex {
  const phrase = phrasesIn(plan.words);
  const { topic, goal, constraints, assumptions, unavailable } = plan;
  const opinions = outcomes.flatMap(({ rounds }) => rounds.flatMap(({ answers }) => answers));
  const [model, ...otherModels] = new Set(opinions.map(({ answer }) => answer.model));
  const experts = plan.experts.map(({ name }) => name);
  const basics = basicsOf(plan, phrase);
  const movements = outcomes
    .filter(({ rounds }) => rounds.length > 0)
    .map((each) => movementOf(each, phrase));
  return {
    data: { meeting: { topic, goal, constraints, assumptions, experts }, items: outcomes.map(dataOf) },
    caveats: [
      ...(outcomes.some(({ accepted }) => !accepted) ? [phrase("recommendation")] : []),
      ...(model && otherModels.length === 0 ? [phrase("oneModel", { model })] : []),
      ...unavailable.map((name) => phrase("unavailable", { name })),
      ...outcomes.flatMap((outcome) => absences(outcome, phrase)),
    ],
    sections: [
      { title: phrase("meeting"), points: basics.map(([label, text]) => ({ text: `${label}: ${text}` })) },
      ...outcomes.flatMap((outcome) => sectionsOf(outcome, phrase)),
    ],
    movements,
    confirmsOwn: true,
  };
}

const dataOf = (outcome: Outcome): Record<string, unknown> => ({
  question: outcome.item.question,
  options: outcome.options,
  experts: outcome.experts.map(({ name }) => name),
  depends_on: outcome.item.dependsOn,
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
  absent: outcome.lost,
  actions: outcome.actions,
});

const movementOf = (
  { item, rounds, experts }: Outcome,
  phrase: Phrase,
): NonNullable<Annex["movements"]>[number] => ({
  title: `${item.number}. ${item.question}`,
  rounds: rounds.map((_, index) => phrase("round", { round: index + 1 })),
  rows: experts.map(({ code, name }) => ({
    name,
    positions: rounds.map((round) => {
      const opinion = opinionOf(round, code);
      return opinion ? briefly(opinion.position, phrase) : null;
    }),
  })),
});

function sectionsOf(outcome: Outcome, phrase: Phrase): Section[] {
  const { item, options, sides, changes, open, actions, conclusion, accepted } = outcome;
  const title = (key: Parameters<Phrase>[0]): string => `${item.number}. ${phrase(key)}`;
  const points = (texts: string[]): Section["points"] => texts.map((text) => ({ text }));
  const movement = movementOf(outcome, phrase);
  const unbacked = options.filter(({ id }) => !sides.some(({ position }) => position === id));
  const sections: Section[] = [
    {
      title: movement.title,
      points: [
        { text: verdictText(outcome, phrase) },
        ...(accepted ? [{ text: acceptanceText(outcome, phrase) }] : []),
        ...sides.flatMap(({ position, voices }) =>
          voices.map(({ name, words }) => ({
            text: `${name} · ${position === conclusion?.id ? position : positionText(outcome, position, phrase)}`,
            quote: words || undefined,
          })),
        ),
        ...unbacked.map(({ id }) => ({
          text: phrase("unbacked", { option: positionText(outcome, id, phrase) }),
        })),
        ...qualifications(outcome, phrase).map((text) => ({ text })),
      ],
    },
    {
      title: title("risks"),
      points: points([
        ...gravestRisks(outcome, phrase),
        ...open.filter(({ blocker }) => !blocker).map(({ name, text }) => phrase("concern", { name, text })),
      ]),
    },
    { title: title("actions"), points: points(actions) },
    {
      title: title("opinions"),
      table: {
        header: (["expert", "position", "confidence", "reasons", "evidence", "concerns"] as const).map(
          (key) => phrase(key),
        ),
        rows: (blindRoundOf(outcome.rounds)?.answers ?? []).map(({ seat, answer }) => [
          seat.name,
          briefly(answer.position, phrase),
          phrase(answer.confidence),
          ...[answer.reasons, answer.evidence, answer.concerns].map((texts) => texts.join(" ")),
        ]),
      },
    },
    {
      title: title("positions"),
      table: {
        header: [phrase("expert"), ...movement.rounds],
        rows: (movement.rounds.length > 0 ? movement.rows : []).map(({ name, positions }) => [
          name,
          ...positions.map((position) => position ?? phrase("absent")),
        ]),
      },
    },
    {
      title: title("changes"),
      points: points(
        changes.map((change) =>
          phrase("changed", {
            ...change,
            from: briefly(change.from, phrase),
            to: briefly(change.to, phrase),
          }),
        ),
      ),
    },
  ];
  return sections.filter((section) => (section.points ?? section.table?.rows)?.length);
}
