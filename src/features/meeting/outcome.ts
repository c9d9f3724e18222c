import { wordsOf } from "../../base/wording.ts";
import type { Persona } from "../../cast/cast.ts";
import { applyGroups, type Groups, sameWords } from "../../debate/grouping.ts";
import { campsOf, changesOf, type State, type Verdict, verdictOf } from "../../debate/verdict.ts";
import type { Choice, Stance } from "./choices.ts";
import {
  blindRoundOf,
  type ItemRound,
  withOptionLetters,
  type Opinion,
  opinionOf,
  type Option,
  positionsOf,
} from "./opinions.ts";
import type { Item } from "./state.ts";

/** What has happened to one agenda item so far. */
export interface ItemHistory {
  item: Item;
  experts: Persona[];
  rounds: ItemRound[];
  /** Absent until the debate has ended. */
  state?: State;
  stances: Stance[];
  accepted?: Choice;
  /** The clerk's: which of `blindConcernsOf` and of `blindReasonsOf` are the same, and what to do next. */
  sameConcerns: Groups;
  sameReasons: Groups;
  actions: string[];
}

export interface ItemOutcome extends ItemHistory {
  options: Option[];
  verdict: Verdict;
  /** The option that a majority backs. */
  conclusion?: Option;
  /** Every position that someone holds at the end, in their words. */
  sides: { position: string; voices: { name: string; words: string }[] }[];
  corroboratedBy: string[];
  independentRisks: { text: string; names: string[] }[];
  /** `position` is that of whoever holds the concern. */
  open: { name: string; text: string; blocker: boolean; position: string }[];
  missing: string[];
  /** What those who took a side were still asking at the end. */
  questions: { name: string; text: string }[];
  changes: { name: string; round: number; from: string; to: string; why: string }[];
  lost: { name: string; round: number; why: string }[];
  /** The items that it depends on which people have since decided otherwise. */
  overruled?: number[];
}

export function outcomeOf(history: ItemHistory): ItemOutcome {
  const { item, experts, state, stances } = history;
  const { options, rounds } = withOptionLetters(item, history.rounds);
  const last = rounds.at(-1);
  const finals = last?.answers ?? [];
  const positions = last && state ? positionsOf(last) : new Map<string, null>();
  const leading = campsOf(positions)[0]?.id;
  const lost = rounds.flatMap(({ absent }, index) =>
    absent
      .filter(({ seat }) => !opinionOf(last, seat.code))
      .map(({ seat, why }) => ({ name: seat.name, round: index + 1, why })),
  );
  // A stand-in fills a seat, but cannot make up for whoever was meant to be in it.
  const seats = lost.length > 0 ? item.experts.length : experts.length;
  const counted = verdictOf(
    positions,
    seats,
    lost.length > 0 || stances.some(({ option }) => option !== leading),
  );
  // Experts who block, or who leave it to the team, do not lack information.
  const informed = finals.filter(({ answer }) => answer.position !== "UNSURE").length;
  const isStuck = state && counted === "insufficient" && informed > 1 && informed * 2 > seats;
  const verdict = isStuck ? "deadlock" : counted;
  const conclusion = options.find(({ id }) => id === leading && ["consensus", "partial"].includes(verdict));
  const independentRisks = independentRisksOf(rounds, history.sameConcerns);
  return {
    ...history,
    options,
    rounds,
    verdict,
    conclusion,
    sides: sidesOf(finals, stances),
    corroboratedBy: conclusion ? corroborators(rounds, conclusion.id, history.sameReasons) : [],
    independentRisks,
    open: finals.flatMap(({ seat: { name }, answer }) => {
      const blocks = answer.position === "BLOCK";
      const texts = blocks && answer.concerns.length === 0 ? [wordsIn(answer)] : answer.concerns;
      return texts
        .map((text, index) => ({ name, text, blocker: blocks && index === 0, position: answer.position }))
        .filter(({ text, blocker }) => blocker || !independentRisks.some((risk) => risk.text === text));
    }),
    missing: [
      ...new Set(finals.flatMap(({ answer }) => (answer.position === "UNSURE" ? answer.questions : []))),
    ],
    questions: finals.flatMap(({ seat: { name }, answer }) =>
      answer.position === "UNSURE" ? [] : answer.questions.map((text) => ({ name, text })),
    ),
    changes: changesIn(rounds, experts),
    lost,
  };
}

export const wordsIn = ({ reasons, say }: { reasons: string[]; say: string }): string =>
  reasons.join(" ") || say;

function sidesOf(finals: ItemRound["answers"], stances: Stance[]): ItemOutcome["sides"] {
  const voices = [
    ...finals.map(({ seat, answer }) => ({
      position: answer.position,
      name: seat.name,
      words: wordsIn(answer),
    })),
    ...stances.map(({ option, name, why }) => ({ position: option, name, words: why })),
  ];
  return applyGroups(voices, [], { identical: (a, b) => a.position === b.position })
    .sort((a, b) => b.length - a.length)
    .map((group) => ({
      position: group[0].position,
      voices: group.map(({ name, words }) => ({ name, words })),
    }));
}

interface Stated {
  name: string;
  text: string;
}

const inSameWords = { identical: (a: Stated, b: Stated): boolean => sameWords(a.text, b.text) };

export const blindReasonsOf = (rounds: ItemRound[]): (Stated & { code: string; position: string })[] =>
  (blindRoundOf(rounds)?.answers ?? [])
    .filter(({ answer }) => answer.reasons.length > 0)
    .map(({ seat: { code, name }, answer }) => ({
      code,
      name,
      position: answer.position,
      text: wordsIn(answer),
    }));

/** Those who held the conclusion blind and still do, if they did not all give the same reasons. */
function corroborators(rounds: ItemRound[], option: string, sameReasons: Groups): string[] {
  const reasons = blindReasonsOf(rounds);
  const holders = reasons.filter(
    ({ code, position }) => position === option && opinionOf(rounds.at(-1), code)?.position === option,
  );
  const routes = applyGroups<(typeof reasons)[number]>(reasons, sameReasons, inSameWords).filter((group) =>
    group.some((each) => holders.includes(each)),
  );
  return routes.length > 1 ? holders.map(({ name }) => name) : [];
}

export const blindConcernsOf = (rounds: ItemRound[]): Stated[] =>
  (blindRoundOf(rounds)?.answers ?? []).flatMap(({ seat, answer }) =>
    answer.concerns.map((text) => ({ name: seat.name, text })),
  );

/** Read from the blind round alone, so nothing said later can drop one. */
const independentRisksOf = (rounds: ItemRound[], sameConcerns: Groups): ItemOutcome["independentRisks"] =>
  applyGroups(blindConcernsOf(rounds), sameConcerns, inSameWords)
    .map((group) => ({ text: group[0].text, names: [...new Set(group.map(({ name }) => name))] }))
    .filter(({ names }) => names.length > 1);

/** A word or two explains no change of mind, so the new reasons stand in for it. */
function whyMoved({ changed_because: because = "", ...opinion }: Opinion): string {
  return wordsOf(because).length > 3 ? because : wordsIn(opinion) || because;
}

function changesIn(rounds: ItemRound[], experts: Persona[]): ItemOutcome["changes"] {
  const positions = rounds.map(
    ({ answers }) => new Map(answers.map(({ seat, answer }) => [seat.code, answer.position])),
  );
  return changesOf(positions).map(({ seat, round, from, to }) => {
    const opinion = opinionOf(rounds[round - 1], seat);
    return {
      name: experts.find(({ code }) => code === seat)?.name ?? seat,
      round,
      from: from ?? "",
      to: to ?? "",
      why: opinion ? whyMoved(opinion) : "",
    };
  });
}
