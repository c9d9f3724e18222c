import { dotted, shorten } from "../../base/wording.ts";
import { chatSteps } from "../../chat/chat.ts";
import type { FeatureContext } from "../../core/feature.ts";
import { endButton } from "../../core/format/buttons.ts";
import type { Format } from "../../core/format/format.ts";
import { notice } from "../../core/log/entry.ts";
import { type Room } from "../../core/log/room.ts";
import { NEXT } from "../../core/log/signals.ts";
import { announce, type Step, stepFor } from "../../core/steps/step.ts";
import { withCaveat } from "../../record/format-report.ts";
import { agendaSteps, withdrawn } from "./agenda-steps.ts";
import { latestDraft } from "./drafts.ts";
import { footerOf } from "./footers.ts";
import { itemProgress, type ItemProgress } from "./item.ts";
import { phrasesOf, t } from "./lines.ts";
import { type ItemOutcome, outcomeOf } from "./outcome.ts";
import { expertsOf } from "./plan.ts";
import { prompt } from "./prompts.ts";
import { meetingReport } from "./report.ts";
import { type Item, type Plan, premisesResult, START, verdictResult } from "./state.ts";
import { meetingTemplates } from "./templates.ts";
import { postingSteps } from "./turns.ts";

const OPTIONS_LENGTH = 370;

const REWORDED = "meeting/reworded";

export function meetingFormat({ catalogFor }: Pick<FeatureContext, "catalogFor">): Format {
  return {
    needsModel: true,
    suitsAnyParty: true,
    hasPhases: true,
    flags: { template: meetingTemplates().map(({ id }) => id), rounds: { from: 1, to: 10 } },
    next(room) {
      const meeting = meetingIn(room);
      if (!meeting) return START.logged(room) ? withdrawn(room) : agendaSteps(room, catalogFor);
      if (START.logged(room)?.reworded && !room.results.has(REWORDED))
        return [announce(REWORDED, notice(t("reworded")))];
      if (meeting.steps.length > 0) return meeting.steps;
      // What the last rounds did not hear is answered as ordinary talk.
      const heard = meeting.outcomes.map(({ rounds }) => rounds.at(-1)?.sawUpTo ?? 0);
      return [...nothingNextSteps(room, meeting), ...chatSteps(room, Math.max(...heard))];
    },
    footerOf: (room, name) => footerOf(room, name, meetingIn(room)?.outcomes ?? []),
    retryCommands: (room) =>
      meetingIn(room)?.outcomes.flatMap(({ item, state, lost, accepted }) =>
        state && lost.length > 0 && !accepted ? `reopen ${item.number}` : [],
      ),
    helpNow: (room) =>
      START.read(room)
        ? { text: t("now.items") }
        : { text: t("now.agenda"), without: ["position", "reopen", "accept"] },
    describe(room) {
      const meeting = meetingIn(room);
      if (!meeting) return latestDraft(room).plan ? [prompt("awaits-agenda")] : [];
      return [prompt("under-way"), ...meeting.outcomes.flatMap(describeItem)];
    },
    formatReport(room) {
      const meeting = meetingIn(room);
      const report = meeting && meetingReport(meeting.plan, meeting.outcomes);
      return report && withCaveat(report, START.logged(room)?.reworded && t("reworded"));
    },
    runStatus(room) {
      const isComplete = meetingIn(room)?.outcomes.every(({ state, sides }) => state && sides.length > 0);
      return isComplete ? undefined : "failed";
    },
  };
}

/** Each line is cut to a length, so the options share theirs. */
function describeItem(outcome: ItemOutcome): string[] {
  const { item, options, conclusion, state, verdict, stances, accepted } = outcome;
  const each = Math.floor(OPTIONS_LENGTH / options.length);
  const { number, question } = item;
  const result = dotted(
    state ? dotted(verdict, conclusion?.id) : "no verdict yet",
    accepted && `${accepted.name} accepted ${accepted.option}`,
    ...stances.map(({ name, option }) => `${name} backs ${option}`),
  );
  const listed = options.map(({ id, text }) => shorten(`${id}: ${text}`, each - 2)).join("; ");
  return prompt("item-state", { number, question, options: listed, result }).split("\n");
}

/** Someone says `next` when no item is left. */
function nothingNextSteps(room: Room, { plan, outcomes }: Meeting): Step[] {
  const { seq = 0 } = NEXT.all(room).at(-1) ?? {};
  const isAfterAll = outcomes.every(
    ({ item, rounds }) => seq > (verdictResult(item, rounds.length).logged(room)?.seq ?? Infinity),
  );
  if (!isAfterAll) return [];
  const text = phrasesOf(plan)("nothingNext");
  return [announce(`meeting/nothing-next:${seq}`, notice(text, { buttons: [endButton()] }))];
}

export interface Meeting {
  plan: Plan;
  outcomes: ItemOutcome[];
  steps: Step[];
}

/** The meeting, once its agenda is confirmed. Items run side by side, each as soon as what it needs is settled. */
export function meetingIn(room: Room): Meeting | undefined {
  const [plan, start] = [START.read(room), START.logged(room)];
  if (!plan || !start) return undefined;
  const { sources, seq: frozenAt } = start;

  const progress = new Map<number, ItemProgress>();
  function progressOn(item: Item): ItemProgress {
    const known = progress.get(item.number) ?? advance(item);
    progress.set(item.number, known);
    return known;
  }
  const advance = (item: Item): ItemProgress => {
    const needed = plan.items.filter(({ number }) => item.dependsOn.includes(number)).map(progressOn);
    const given = needed.length === 0 ? [] : premisesResult(item).read(room);
    if (given) {
      // What people accept later replaces what the item started from, for any round that follows.
      const premises = needed.map(
        ({ outcome }, at) => (!outcome.accepted && given[at]) || premiseOf(outcome),
      );
      const { outcome, ...rest } = itemProgress(room, { plan, item, frozenAt, premises }, { sources });
      const sawUpTo = outcome.rounds.at(-1)?.sawUpTo ?? Infinity;
      const overruled = needed
        .filter(
          ({ outcome: { accepted } }, at) => premises[at] !== given[at] && (accepted?.seq ?? 0) > sawUpTo,
        )
        .map((each) => each.outcome.item.number);
      return { outcome: { ...outcome, overruled }, ...rest };
    }

    const isReady = needed.every(
      ({ outcome, steps, unposted }) => steps.length === 0 && !unposted && canBuildOn(room, outcome),
    );
    const opening = stepFor(premisesResult(item), {
      run: () => ({ value: needed.map(({ outcome }) => premiseOf(outcome)), sources }),
    });
    const untouched = {
      item,
      experts: expertsOf(plan, item),
      rounds: [],
      stances: [],
      sameConcerns: [],
      sameReasons: [],
      actions: [],
    };
    return { outcome: outcomeOf(untouched), steps: isReady ? [opening] : [] };
  };

  const all = plan.items.map(progressOn);
  const steps = [...postingSteps(room, plan, all), ...all.flatMap((each) => each.steps)];
  return { plan, outcomes: all.map(({ outcome }) => outcome), steps };
}

/** An unsettled item holds up those that need it, until people settle it or say `next`. */
function canBuildOn(room: Room, { state, conclusion, accepted, rounds }: ItemOutcome): boolean {
  if (!state) return false;
  const endedAt = rounds.at(-1)?.endedAt ?? 0;
  const passedOver = NEXT.all(room).some(({ seq }) => seq > endedAt);
  return Boolean(conclusion || accepted || room.setup.unattended || passedOver);
}

function premiseOf({ item: { question }, options, conclusion, accepted }: ItemOutcome): string {
  const answer = (options.find(({ id }) => id === accepted?.option) ?? conclusion)?.text;
  return answer ? prompt("premise", { question, answer }) : prompt("no-premise", { question });
}
