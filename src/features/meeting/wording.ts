import type { Phrase } from "./lines.ts";
import { isAbstention } from "./opinions.ts";
import type { ItemOutcome } from "./outcome.ts";

// What the thread and the record both say, as plain text.

export interface Remark {
  name: string;
  text: string;
}

export const shortPosition = (position: string, phrase: Phrase): string =>
  isAbstention(position) ? phrase(position) : position;

export function positionText({ options }: ItemOutcome, position: string, phrase: Phrase): string {
  if (isAbstention(position)) return phrase(position);
  const option = options.find(({ id }) => id === position);
  const credit = option?.addedBy ? ` (${phrase("addedBy", { name: option.addedBy })})` : "";
  return `${position}: ${option?.text}${credit}`;
}

export function verdictText(outcome: ItemOutcome, phrase: Phrase): string {
  const { state, verdict, conclusion } = outcome;
  if (!state) return phrase("unfinished");
  return conclusion
    ? `${phrase(verdict)} · ${positionText(outcome, conclusion.id, phrase)}`
    : phrase(verdict);
}

/** How far the verdict can be trusted, and what stands against it. */
export const qualifications = (outcome: ItemOutcome, phrase: Phrase): string[] => [
  ...(outcome.corroboratedBy.length > 0
    ? [phrase("corroborated", { names: outcome.corroboratedBy.join(", ") })]
    : []),
  ...outcome.missing.map((text) => phrase("missing", { text })),
];

export const gravestRisks = ({ open, independentRisks }: ItemOutcome, phrase: Phrase): string[] => [
  ...open.filter(({ blocker }) => blocker).map(({ name, text }) => phrase("blocker", { name, text })),
  ...independentRisks.map(({ text, names }) => phrase("independentRisk", { text, names: names.join(", ") })),
];

/** A concern is about its holder's own choice, so it is marked where that choice did not win. */
export function concernsOf({ open, accepted, conclusion }: ItemOutcome, phrase: Phrase): Remark[] {
  const chosen = accepted?.option ?? conclusion?.id;
  return open
    .filter(({ blocker }) => !blocker)
    .map(({ name, text, position }) => {
      const dissents = chosen !== undefined && position !== chosen && !isAbstention(position);
      return { name, text: phrase(dissents ? "dissentersConcern" : "concern", { name, text, position }) };
    });
}

export const questionsOf = ({ questions }: ItemOutcome, phrase: Phrase): Remark[] =>
  questions.map(({ name, text }) => ({ name, text: phrase("question", { name, text }) }));

export function absences({ lost, item, experts }: ItemOutcome, phrase: Phrase): string[] {
  const standIns = experts.filter(({ code }) => !item.experts.includes(code));
  return [
    ...lost.map(({ name, round }) => phrase("lost", { name, round, item: item.number })),
    ...standIns.map(({ name }) => phrase("standIn", { name, item: item.number })),
  ];
}

/** The warning that is due if one model gave every opinion. */
export function oneModel(outcomes: ItemOutcome[], phrase: Phrase): string[] {
  const opinions = outcomes.flatMap(({ rounds }) => rounds.flatMap(({ answers }) => answers));
  const [model, ...others] = new Set(opinions.map(({ answer }) => answer.model));
  return model && others.length === 0 ? [phrase("oneModel", { model })] : [];
}
