import { Problem } from "../../base/problem.ts";
import { faceOf } from "../../cast/cast.ts";
import type { FeatureContext } from "../../core/feature.ts";
import { type NewEntry, notice } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import type { Step } from "../../core/steps/step.ts";
import { Actions } from "../../memory/actions.ts";
import { t } from "./lines.ts";
import { ANONYMOUS_NOTES, notesOf, subjectOf } from "./notes.ts";
import { FACILITATOR } from "./party.ts";
import { openProbing, tallyPost, welcomePost, writingButtons, writingPost } from "./posts.ts";
import { closedAt, deadlineOf, givenTo, notesIn, type Phase, START, templateOf } from "./state.ts";
import { templateFor } from "./templates.ts";
import { topThemes } from "./themes.ts";

export type RetroParts = Pick<FeatureContext, "memory" | "catalogFor" | "lifetimes">;

/** A form that was accepted just before a deadline is in the log by the time that we look. */
const GRACE_MS = 1_000;

/** The facilitator's opening is written by code, so opening a retro costs nothing. */
export function welcomeStep(room: Room, { memory, catalogFor }: RetroParts): Step {
  const run: Step["run"] = async () => {
    const { cast, options, unattended } = room.setup;
    const seated = cast.find(({ code }) => code === FACILITATOR);
    const facilitator = seated ?? (await catalogFor(room)).findPersona(FACILITATOR);
    if (!facilitator) throw new Problem(t("noFacilitator"));
    const about = `${subjectOf(room)?.text ?? ""} ${room.talk[0]?.text ?? ""}`;
    const template = templateFor(options.template, about);
    const open = await new Actions(memory).open(room.place);
    const notes = notesOf(room, room.seq).length;
    const { deadline } = givenTo(room);
    const welcome = welcomePost({ template, open, notes, until: deadline?.shown, unattended });
    return {
      entries: [
        { type: "changed", setup: { quiet: true, cast: seated ? cast : [facilitator, ...cast] } },
        ANONYMOUS_NOTES.entry([], { verbatim: true }),
        START.writing.entry({ template: template.id, deadline: deadline?.at }),
        { type: "said", speaker: faceOf(facilitator), ...welcome, scripted: true },
        ...(unattended ? [] : [writingPost(template)]),
      ],
    };
  };
  return { key: "retro/welcome", who: t("facilitator"), run };
}

/** Runs on `next`, at the deadline, or at once where nobody is there to wait for. */
function closePhaseSteps(room: Room, phase: Phase, entries: () => NewEntry[]): Step[] {
  const closed = closedAt(room, phase);
  const deadline = deadlineOf(room, phase);
  const run: Step["run"] = () => ({ entries: entries() });
  if (closed || room.setup.unattended) return [{ key: `retro/close-${phase}/${closed ?? 0}`, run }];
  return deadline ? [{ key: `retro/close-${phase}/${deadline}`, at: deadline + GRACE_MS, run }] : [];
}

export const closeWritingSteps = (room: Room): Step[] =>
  closePhaseSteps(room, "writing", () => {
    if (notesIn(room).length > 0) return [START.sorting.entry(undefined)];
    const template = templateOf(room);
    return room.setup.unattended
      ? [notice(t("writing.noNotes"))]
      : [
          START.writing.entry({ template: template.id }),
          notice(t("writing.staysOpen"), { buttons: writingButtons(template) }),
        ];
  });

export const closeVotingSteps = (room: Room): Step[] =>
  closePhaseSteps(room, "voting", () => openProbing(room, tallyPost(topThemes(room))));
