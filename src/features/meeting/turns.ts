import { lastByKey } from "../../base/lists.ts";
import { dotted, paragraphs, stacked } from "../../base/wording.ts";
import type { Said } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { ownTurn } from "../../core/steps/speak.ts";
import { announce, type Step } from "../../core/steps/step.ts";
import type { ItemProgress } from "./item.ts";
import { phrasesOf } from "./lines.ts";
import { opinionOf } from "./opinions.ts";
import { type ItemOutcome, wordsIn } from "./outcome.ts";
import { closeResult, type Plan } from "./state.ts";
import { positionText, shortPosition } from "./wording.ts";

/** How long a round that has closed waits for the same round of the other items. */
const PATIENCE_MS = 15_000;

/** Items that run side by side post a round together, so each expert needs one post for all of them. No call waits. */
export function postingSteps(room: Room, plan: Plan, items: ItemProgress[]): Step[] {
  const waiting = new Set(items.flatMap(({ unposted }) => unposted ?? []));
  return [...waiting].map((round) => {
    const outcomes = items.filter(({ unposted }) => unposted === round).map(({ outcome }) => outcome);
    const closes = outcomes.map(({ item }) => closeResult(item, round));
    const [first] = closes.flatMap((close) => close.logged(room) ?? []).sort((a, b) => a.seq - b.seq);
    const posted = closes.flatMap((close) => {
      const value = close.read(room);
      return value ? close.entry({ ...value, isPosted: true }) : [];
    });
    const step = announce(`meeting/posted:${first?.seq}`, ...turnsOf(room, plan, outcomes, round), ...posted);
    const isEarly = items.some(({ underWay }) => underWay === round);
    return isEarly ? { ...step, at: (first?.at ?? 0) + PATIENCE_MS } : step;
  });
}

/** Each expert's words, under the item and the position that they are for. The first post also names the round. */
function turnsOf(room: Room, plan: Plan, outcomes: ItemOutcome[], round: number): Said[] {
  const phrase = phrasesOf(plan);
  const parts = outcomes.flatMap((outcome) =>
    outcome.experts.flatMap((expert) => {
      const { item, rounds, changes } = outcome;
      const opinion = opinionOf(rounds[round - 1], expert.code);
      if (!opinion) return [];
      const change = changes.find((each) => each.name === expert.name && each.round === round);
      const from = change ? `${shortPosition(change.from, phrase)} → ` : "";
      const tag = `**${from}${positionText(outcome, opinion.position, phrase)}**`;
      const heading = plan.items.length > 1 && `${item.number}. ${item.question}`;
      // Only someone who has spoken before and stands where they stood may keep silent.
      const words = opinion.say.trim() || (round === 1 ? wordsIn(opinion) : (change?.why ?? ""));
      return ownTurn(room, expert, words).map((turn) => ({ turn, heading, tag }));
    }),
  );
  const texts = parts.map(({ turn, heading, tag }, index) => {
    const title = dotted(heading, index === 0 && round > 1 && phrase("round", { round }));
    return { ...turn, text: stacked(title && `**${title}**`, tag, turn.text) };
  });
  return lastByKey(texts, ({ speaker }) => speaker.code).map((turn) => {
    const own = texts.filter(({ speaker }) => speaker.code === turn.speaker.code);
    return { ...turn, text: paragraphs(...own.map(({ text }) => text)) };
  });
}
