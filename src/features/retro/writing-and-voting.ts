import { Problem } from "../../base/problem.ts";
import { faceOf } from "../../cast/cast.ts";
import type { FeatureContext } from "../../core/feature.ts";
import { type NewEntry, notice } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { type Step, stepFor } from "../../core/steps/step.ts";
import { Actions } from "../../memory/actions.ts";
import { t } from "./lines.ts";
import { ANONYMOUS_NOTES, anonymousNotes, notesOf, subjectOf } from "./notes.ts";
import { FACILITATOR } from "./party.ts";
import { revealPost, tallyPost, themesPost, welcomePost, writingButtons } from "./posts.ts";
import { Sorter } from "./sorter.ts";
import { closedAt, deadlineOf, givenTo, noteSources, notesIn, type Phase } from "./state.ts";
import { START, templateOf, TITLES } from "./state.ts";
import { templateFor } from "./templates.ts";
import { type Theme, topThemes } from "./themes.ts";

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
        { type: "said", speaker: faceOf(facilitator), ...welcome },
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
    const anonymous = anonymousNotes(room);
    if (notesIn(room).length > 0)
      return [
        START.sorting.entry(undefined),
        ...(anonymous.length > 0 ? [notice(revealPost(anonymous), { inTalk: true })] : []),
      ];
    const template = templateOf(room);
    return room.setup.unattended
      ? [notice(t("writing.noNotes"))]
      : [
          START.writing.entry({ template: template.id }),
          notice(t("writing.staysOpen"), { buttons: writingButtons(template) }),
        ];
  });

export const sortStep = (room: Room): Step =>
  stepFor(TITLES, {
    who: t("facilitator"),
    async run(context) {
      const notes = notesIn(room);
      const sorter = new Sorter(context, room);
      const found = await sorter.sort(notes.map(({ text }) => text));
      const placed = new Set(found.flatMap(({ members }) => members));
      const rest = {
        title: t("themes.rest"),
        rest: true,
        members: [...notes.keys()].filter((at) => !placed.has(at)),
      };
      const themes = [...found, rest]
        .filter(({ members }) => members.length > 0)
        .map(({ members, ...group }, index): Theme => ({
          ...group,
          number: index + 1,
          notes: members.sort((a, b) => a - b).flatMap((at) => notes[at] ?? []),
          voters: new Set(),
        }));

      const { byWords } = sorter;
      const groups = themes.map((theme) => ({
        notes: theme.notes.map(({ id }) => id),
        column: theme.column,
        rest: theme.rest,
      }));
      const votes = themes.length > 1 && !room.setup.unattended;
      const sources = noteSources(room);
      const { text, ...more } = themesPost(themes, { votes, byWords });
      return {
        value: themes.map(({ title }) => title),
        sources,
        entries: [
          START.voting.entry({ groups, byWords }),
          notice(text, { ...more, sources, inTalk: true }),
          ...(votes ? [] : [START.probing.entry(undefined)]),
        ],
      };
    },
  });

export const closeVotingSteps = (room: Room): Step[] =>
  closePhaseSteps(room, "voting", () => [
    START.probing.entry(undefined),
    notice(tallyPost(topThemes(room)), { inTalk: true, sources: noteSources(room) }),
  ]);
