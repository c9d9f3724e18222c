import { z } from "zod";

/** Every phrase that code puts into a meeting's posts and record, so that one call can translate them. */
const ENGLISH = {
  meeting: "Meeting",
  topic: "Topic",
  goal: "Goal",
  constraints: "Constraints",
  assumptions: "Assumptions",
  participants: "Participants",
  after: "after item {items}",
  pinDown: "Press an answer or write your own. `@Party next` lets me assume the rest.",
  confirm: "Press Start or say `@Party next`, or write what to change.",
  start: "Start",
  consensus: "Consensus",
  partial: "Partial agreement",
  deadlock: "Deadlock",
  insufficient: "Not enough information",
  unfinished: "Not debated to the end",
  UNSURE: "cannot tell",
  PEOPLE: "for the team to weigh",
  BLOCK: "blocks every option",
  absent: "absent",
  round: "Round {round}",
  expert: "Expert",
  position: "Position",
  unbacked: "Backed by nobody at the end: {option}",
  confidence: "Confidence",
  low: "low",
  medium: "medium",
  high: "high",
  reasons: "Reasons",
  evidence: "Evidence",
  concerns: "Concerns",
  opinions: "Blind opinions, as written for the chair",
  positions: "Positions by round",
  changes: "Changes of position",
  changed: "{name} moved from {from} to {to} in round {round}: {why}",
  addedBy: "added by {name}",
  corroborated: "Corroborated: {names} reached this blind, by different routes.",
  risks: "Risks",
  underRisks: "See Risks.",
  independentRisk: "Independently raised risk ({names}): {text}",
  blocker: "Open blocker ({name}): {text}",
  concern: "Open concern ({name}): {text}",
  dissentersConcern: "Concern ({name}, whose choice was {position}): {text}",
  question: "{name} asks: {text}",
  questions: "Open questions",
  inRecord: "The record has {count} more.",
  results: "Results",
  notAccepted: "not accepted yet",
  acceptedBy: "{name} accepted {option}",
  standIn: "{name} was brought in as a stand-in for item {item}.",
  missing: "Needs an answer: {text}",
  actions: "Proposed action items",
  lost: "{name} gave no usable answer in round {round} of item {item} and counts as absent, not as agreeing.",
  unavailable: "{name} was asked for but is not available, so the meeting went on without them.",
  outOfRounds: "The cap of {rounds} rounds is reached.",
  stalled: "More debate would not move this without you.",
  goOn: "Choose an option, add a fact, or say `@Party more` for another round.",
  waiting: "Item {items} waits for this. `@Party next` goes on without it.",
  overruled:
    "Item {item} was debated before item {items} was decided otherwise, so its verdict may not hold.",
  debateAgain: "`@Party reopen {item}` debates it again.",
  raiseCap: "A higher `--rounds` lets the debate go on.",
  recommendation: "This is a recommendation until a person accepts it.",
  accepted: "{name} accepted {option} for item {item}.",
  remembered: "It is remembered as a decision.",
  notRemembered: "Memory is off in this channel, so only the record holds it.",
  oneModel: "All the experts were one model ({model}), so their agreement is not independent evidence.",
  accept: "Accept",
  addFact: "Add a fact",
  anotherRound: "Another round",
};

export type Phrases = typeof ENGLISH;

/** Fills a phrase's `{placeholders}`. */
export type Phrase = (key: keyof Phrases, values?: Record<string, string | number>) => string;

export const phrasesIn =
  (translated: Partial<Phrases> = {}): Phrase =>
  (key, values = {}) =>
    (translated[key] ?? ENGLISH[key]).replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));

export const englishJson = JSON.stringify(ENGLISH);

export const translationSchema = z.object(
  Object.fromEntries(Object.keys(ENGLISH).map((key) => [key, z.string().catch("")])),
);

const fixedPartsOf = (text: string): string => (text.match(/\{\w+\}|`[^`]*`/g) ?? []).toSorted().join();

/** A phrase stays in English if it lost a placeholder or a command, or if it reads as another phrase does. */
export function soundPhrases(translation: Record<string, string>): Partial<Phrases> {
  const all = Object.values(translation);
  const isSound = (phrase: string, english: string): boolean =>
    fixedPartsOf(phrase) === fixedPartsOf(english) && all.indexOf(phrase) === all.lastIndexOf(phrase);
  return Object.fromEntries(
    Object.entries(ENGLISH).flatMap(([key, english]) => {
      const phrase = translation[key];
      return phrase && isSound(phrase, english) ? [[key, phrase]] : [];
    }),
  );
}
