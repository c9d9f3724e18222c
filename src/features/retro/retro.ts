import { chatSteps } from "../../chat/chat.ts";
import { ROUND_AGAIN } from "../../chat/round.ts";
import type { Format } from "../../core/format/format.ts";
import { notice } from "../../core/log/entry.ts";
import { isHeard, type Room } from "../../core/log/room.ts";
import { END, MORE, NEXT } from "../../core/log/signals.ts";
import { announce, type Step } from "../../core/steps/step.ts";
import { describeRetro } from "./describe.ts";
import { t } from "./lines.ts";
import { minutesOf } from "./minutes.ts";
import { FACILITATOR } from "./party.ts";
import { probingSteps } from "./probing.ts";
import { DEADLINE, phaseOf, startOf } from "./state.ts";
import { retroTemplates } from "./templates.ts";
import {
  closeVotingSteps,
  closeWritingSteps,
  type RetroParts,
  sortStep,
  welcomeStep,
} from "./writing-and-voting.ts";

/** How far back a question to a persona is looked for, so that a long retro costs no more with each note. */
const RECENT_LINES = 100;

export function retroFormat(parts: RetroParts): Format {
  return {
    takesNotes: true,
    findsOwnTopic: true,
    reviewsActions: true,
    suitsAnyParty: true,
    hasPhases: true,
    flags: { template: retroTemplates().map(({ id }) => id) },
    next(room) {
      const phase = phaseOf(room);
      if (!phase) return [welcomeStep(room, parts)];
      if (phase === "writing") return [...closeWritingSteps(room), ...whilePeopleWork(room, phase)];
      if (phase === "sorting") return [sortStep(room)];
      if (phase === "voting") return [...closeVotingSteps(room), ...whilePeopleWork(room, phase)];
      if (phase === "probing") return probingSteps(room, parts);
      const next = NEXT.all(room).findLast(({ seq }) => seq > startOf(room, phase));
      const ending = next ? [announce(`retro/end/${next.seq}`, END.entry(undefined, "full"))] : [];
      return [...ending, ...chatSteps(room, startOf(room, "probing"))];
    },
    // Notes, votes and action items cost their authors nothing.
    isPrompt: (entry) => entry.type === "signal" && [NEXT, DEADLINE, MORE, END].some(({ is }) => is(entry)),
    // Another cast joins the retro, since starting afresh would lose the notes and the votes.
    receiveGuests({ setup }, guests, isSwitch) {
      const staying = setup.cast.filter(({ code }) => !isSwitch || code === FACILITATOR);
      const newcomers = guests.cast.filter(({ code }) => !staying.some((member) => member.code === code));
      return [{ type: "changed", setup: { cast: [...staying, ...newcomers] } }];
    },
    refusesTakeOver: () => t("underWay"),
    describe: describeRetro,
    helpNow(room) {
      const phase = phaseOf(room) ?? "writing";
      if (phase === "voting" || phase === "sorting") return { text: t("now.voting") };
      return { text: t(`now.${phase}`), without: phase === "writing" ? ["vote"] : ["vote", "deadline"] };
    },
    formatReport: minutesOf,
    runStatus: (room) => (phaseOf(room) === "acting" ? undefined : "failed"),
  };
}

/** Only a persona who is asked by name speaks, whatever a note may sound like. */
function whilePeopleWork(room: Room, phase: "writing" | "voting"): Step[] {
  const talk = room.talk.slice(-RECENT_LINES).filter((line) => !isHeard(line) || Array.isArray(line.to));
  const more = MORE.all(room).findLast(({ seq }) => seq > startOf(room, phase));
  const asked = chatSteps({ ...room, talk, signals: ROUND_AGAIN.all(room) }, room.since);
  return more
    ? [...asked, announce(`retro/wait-${phase}/${more.seq}`, notice(t(`${phase}.personasWait`)))]
    : asked;
}
