import { chatSteps } from "../../chat/chat.ts";
import { type Format, undone } from "../../core/format/format.ts";
import { notice } from "../../core/log/entry.ts";
import { isHeard, type Room } from "../../core/log/room.ts";
import { END, MORE, NEXT } from "../../core/log/signals.ts";
import { pauseOf } from "../../core/steps/pause.ts";
import { announce, type Step } from "../../core/steps/step.ts";
import { describeRetro } from "./describe.ts";
import { footerOf } from "./footers.ts";
import { groupingSteps, sortStep } from "./grouping.ts";
import { t } from "./lines.ts";
import { minutesOf } from "./minutes.ts";
import { FACILITATOR } from "./party.ts";
import { probingSteps, proposeStep } from "./probing.ts";
import { countLines, progressLine, type WorkPhase } from "./progress.ts";
import { closedAt, DEADLINE, phaseOf, startOf, takesNotes } from "./state.ts";
import { retroTemplates } from "./templates.ts";
import { closeVotingSteps, closeWritingSteps, type RetroParts, welcomeStep } from "./writing-and-voting.ts";

/** How far back a question to a persona is looked for, so that a long retro costs no more with each note. */
const RECENT_LINES = 100;

export function retroFormat(parts: RetroParts): Format {
  return {
    takesNotes,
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
      if (phase === "voting")
        return [...afterGrouping(room, () => closeVotingSteps(room)), ...whilePeopleWork(room, phase)];
      if (phase === "probing") return afterGrouping(room, () => probingSteps(room, parts));
      const next = NEXT.all(room).findLast(({ seq }) => seq > startOf(room, phase));
      const ending = next ? [announce(`retro/end/${next.seq}`, END.entry(undefined, "full"))] : [];
      return [...ending, proposeStep(room, parts.memory), ...chatSteps(room, startOf(room, "probing"))];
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
    openerLines: countLines,
    footerOf,
    formatReport: minutesOf,
    runStatus: (room) => (phaseOf(room) === "acting" ? undefined : "failed"),
  };
}

/** Every note is in a theme before the retro moves on, unless a spending cap holds that up. */
function afterGrouping(room: Room, next: () => Step[]): Step[] {
  const grouping = undone(room, groupingSteps(room));
  return grouping.some(({ key }) => !pauseOf(key).read(room)) ? grouping : [...grouping, ...next()];
}

/** Only a persona who is asked by name speaks, whatever a note may sound like. For the others, the host answers. */
function whilePeopleWork(room: Room, phase: WorkPhase): Step[] {
  const recent = room.talk.slice(-RECENT_LINES);
  const talk = recent.filter((line) => !isHeard(line) || Array.isArray(line.to));
  const steps = chatSteps({ ...room, talk, signals: [] }, room.since);
  const call = recent.findLast((line) => isHeard(line) && (line.to === "group" || line.to === "everyone"));
  const asked = Math.max(call?.seq ?? 0, MORE.all(room).at(-1)?.seq ?? 0);
  if (asked < startOf(room, phase) || closedAt(room, phase)) return steps;
  const answer = (): string =>
    [progressLine(room, phase), t(`${phase}.personasWait`), asked === call?.seq && t("note.notOne")]
      .filter(Boolean)
      .join(" ");
  return [...steps, { key: `retro/wait-${phase}/${asked}`, run: () => ({ entries: [notice(answer())] }) }];
}
