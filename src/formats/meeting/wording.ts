import { isAbstention } from "./opinions.ts";
import type { Outcome } from "./outcome.ts";
import type { Phrase } from "./words.ts";

// What the thread and the record both say, as plain text.

export const briefly = (position: string, phrase: Phrase): string =>
  isAbstention(position) ? phrase(position) : position;

export function positionText({ options }: Outcome, position: string, phrase: Phrase): string {
  if (isAbstention(position)) return phrase(position);
  const option = options.find(({ id }) => id === position);
  const credit = option?.addedBy ? ` (${phrase("addedBy", { name: option.addedBy })})` : "";
  return `${position}: ${option?.text}${credit}`;
}

export function verdictText(outcome: Outcome, phrase: Phrase): string {
  const { state, verdict, conclusion } = outcome;
  if (!state) return phrase("unfinished");
  return conclusion
    ? `${phrase(verdict)} · ${positionText(outcome, conclusion.id, phrase)}`
    : phrase(verdict);
}

/** How far the verdict can be trusted, and what stands against it. */
export const qualifications = (outcome: Outcome, phrase: Phrase): string[] => [
  ...(outcome.corroboratedBy.length > 0
    ? [phrase("corroborated", { names: outcome.corroboratedBy.join(", ") })]
    : []),
  ...outcome.missing.map((text) => phrase("missing", { text })),
];

export const gravestRisks = ({ open, independentRisks }: Outcome, phrase: Phrase): string[] => [
  ...open.filter(({ blocker }) => blocker).map(({ name, text }) => phrase("blocker", { name, text })),
  ...independentRisks.map(({ text, names }) => phrase("independentRisk", { text, names: names.join(", ") })),
];

export const absences = ({ lost, item }: Outcome, phrase: Phrase): string[] =>
  lost.map(({ name, round }) => phrase("lost", { name, round, item: item.number }));

export function acceptanceText(outcome: Outcome, phrase: Phrase): string {
  const { accepted, item } = outcome;
  if (!accepted) return phrase("recommendation");
  const option = positionText(outcome, accepted.option, phrase);
  return phrase("accepted", { name: accepted.name, option, item: item.number });
}
