import type { Catalog } from "../../cast/cast.ts";
import { chatSteps } from "../../chat/chat.ts";
import type { Format } from "../../core/format/format.ts";
import { type Room, valueOf } from "../../core/log/room.ts";
import type { Step } from "../../core/steps/step.ts";
import { framingSteps, START, withdrawn } from "./framing.ts";
import { itemProgress, type ItemProgress } from "./item.ts";
import { minutesOf } from "./minutes.ts";
import { type Outcome, outcomeOf } from "./outcome.ts";
import { expertsOf, type Item, type Plan } from "./plan.ts";
import { prompt } from "./prompts.ts";
import { meetingTemplates } from "./templates.ts";

export interface MeetingParts {
  /** The personas that the room's opener may call on. */
  catalogFor: (room: Room) => Promise<Catalog>;
}

export function meetingFormat({ catalogFor }: MeetingParts): Format {
  return {
    needsModel: true,
    flags: { template: meetingTemplates().map(({ id }) => id), rounds: { from: 1, to: 10 } },
    next(room) {
      const meeting = meetingIn(room);
      if (!meeting) return room.results.has(START) ? withdrawn(room) : framingSteps(room, catalogFor);
      if (meeting.steps.length > 0) return meeting.steps;
      // What the last rounds did not hear is answered as ordinary talk.
      const heard = meeting.outcomes.map(({ rounds }) => rounds.at(-1)?.sawUpTo ?? 0);
      return chatSteps(room, Math.max(...heard));
    },
    formatReport(room) {
      const meeting = meetingIn(room);
      return meeting && minutesOf(meeting.plan, meeting.outcomes);
    },
    standing(room) {
      const wasHeld = meetingIn(room)?.outcomes.every(({ state, sides }) => state && sides.length > 0);
      return wasHeld ? undefined : "failed";
    },
  };
}

export interface Meeting {
  plan: Plan;
  outcomes: Outcome[];
  steps: Step[];
}

/** The meeting, once its agenda is confirmed. Items run side by side, each as soon as what it needs is settled. */
export function meetingIn(room: Room): Meeting | undefined {
  const start = room.results.get(START);
  if (!start?.value) return undefined;
  const plan = start.value as Plan;
  const { sources, seq: frozenAt } = start;

  const progress = new Map<number, ItemProgress>();
  function progressOn(item: Item): ItemProgress {
    const known = progress.get(item.number) ?? advance(item);
    progress.set(item.number, known);
    return known;
  }
  function advance(item: Item): ItemProgress {
    const key = `meeting/item-${item.number}`;
    const needed = plan.items.filter(({ number }) => item.dependsOn.includes(number)).map(progressOn);
    const given = needed.length === 0 ? [] : valueOf<string[]>(room, `${key}/premises`);
    if (given) {
      // What people accept later replaces what the item started from, for any round that follows.
      const premises = needed.map(
        ({ outcome }, at) => (!outcome.accepted && given[at]) || premiseOf(outcome),
      );
      const { outcome, steps } = itemProgress(room, { key, plan, item, frozenAt, premises }, { sources });
      const sawUpTo = outcome.rounds.at(-1)?.sawUpTo ?? Infinity;
      const overruled = needed
        .filter(
          ({ outcome: { accepted } }, at) => premises[at] !== given[at] && (accepted?.seq ?? 0) > sawUpTo,
        )
        .map((each) => each.outcome.item.number);
      return { outcome: { ...outcome, overruled }, steps };
    }

    const isReady = needed.every(({ outcome, steps }) => steps.length === 0 && canBuildOn(room, outcome));
    const run: Step["run"] = () => ({ value: needed.map(({ outcome }) => premiseOf(outcome)), sources });
    const untouched = {
      item,
      experts: expertsOf(plan, item),
      rounds: [],
      stances: [],
      sameConcerns: [],
      actions: [],
    };
    return { outcome: outcomeOf(untouched), steps: isReady ? [{ key: `${key}/premises`, run }] : [] };
  }

  const all = plan.items.map(progressOn);
  return { plan, outcomes: all.map(({ outcome }) => outcome), steps: all.flatMap(({ steps }) => steps) };
}

/** An unsettled item holds up those that need it, until people settle it or say `next`. */
function canBuildOn(room: Room, { state, conclusion, accepted, rounds }: Outcome): boolean {
  if (!state) return false;
  const endedAt = rounds.at(-1)?.endedAt ?? 0;
  const passedOver = room.signals.some(({ name, seq }) => name === "next" && seq > endedAt);
  return Boolean(conclusion || accepted || room.setup.unattended || passedOver);
}

function premiseOf({ item: { question }, options, conclusion, accepted }: Outcome): string {
  const answer = (options.find(({ id }) => id === accepted?.option) ?? conclusion)?.text;
  return answer ? prompt("premise", { question, answer }) : prompt("no-premise", { question });
}
