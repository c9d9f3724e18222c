import { sameName } from "../../base/names.ts";
import { type NewEntry, notice } from "../../core/log/entry.ts";
import { isKeptUpToDate, type Room } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import { type Outcome, type Step, type StepContext, stepFor } from "../../core/steps/step.ts";
import { ballotButtons, latePost, sortAgainButton, themesPost, voteButton } from "./ballot.ts";
import { closestByWords, type Group } from "./by-words.ts";
import { ballotName } from "./footers.ts";
import { t } from "./lines.ts";
import type { Note } from "./notes.ts";
import { openProbing } from "./posts.ts";
import { Sorter } from "./sorter.ts";
import { closedAt, GROUPING, type Grouping, groupingOf, noteSources, notesIn, phaseOf } from "./state.ts";
import { lateTitle, REGROUP, REGROUPED, START, startOf, TITLES, votesIn } from "./state.ts";
import { sampleOf, type Theme, themesOf, ungroupedIn } from "./themes.ts";

/** With the themes that late notes add. */
const MOST_THEMES = 12;
const THEME_TOKENS = 500;

/** Themes, and the doubtful notes that the model put in none. */
interface Sorted {
  themes: Theme[];
  smallTalk: string[];
}

const storedOf = ({ themes, smallTalk }: Sorted): Grouping => ({
  groups: themes.map(({ notes, column, rest }) => ({ notes: notes.map(({ id }) => id), column, rest })),
  smallTalk,
});

const titlesOf = ({ themes }: Sorted): string[] => themes.map(({ title }) => title);

const themeBlocks = (themes: Theme[]): string[] =>
  themes.map((theme) =>
    material("theme", sampleOf(theme, THEME_TOKENS), { number: theme.number, title: theme.title }),
  );

/** Adds each group's notes to the theme that it names, or to a new one. What is left goes under "Other notes". */
function withNotes(before: Theme[], notes: Note[], groups: Group[], keepsDoubtful: boolean): Sorted {
  const themes = before.map((theme) => ({ ...theme, notes: [...theme.notes] }));
  const left = new Set(notes);
  const add = (
    members: Note[],
    known: Theme | undefined,
    fresh: Omit<Theme, "number" | "notes" | "voters">,
  ): void => {
    if (known) known.notes = [...known.notes, ...members];
    else themes.push({ ...fresh, number: themes.length + 1, notes: members, voters: new Set() });
    for (const note of members) left.delete(note);
  };
  for (const { title, column, members } of groups) {
    const known = themes.slice(0, before.length).find((theme) => sameName(theme.title, title));
    const own = members.toSorted((a, b) => a - b).flatMap((at) => notes[at] ?? []);
    if (known || themes.length < MOST_THEMES - 1) add(own, known, { title, column });
  }
  const others = [...left].filter(({ doubtful }) => keepsDoubtful || !doubtful);
  if (others.length > 0)
    add(
      others,
      themes.find(({ rest }) => rest),
      { title: t("themes.rest"), rest: true },
    );
  return { themes, smallTalk: [...left].map(({ id }) => id) };
}

/** The post that shows the themes, after the file that holds a long retro's notes. */
function themesEntries(
  room: Room,
  themes: Theme[],
  shown: Parameters<typeof themesPost>[1],
  ballot?: string,
): NewEntry[] {
  const sources = noteSources(room);
  const { text, file } = themesPost(themes, shown);
  const files = file ? [notice("", { documents: [file], sources })] : [];
  if (!ballot) return [...files, ...openProbing(room, text)];
  const buttons = ballotButtons(themes, shown.byWords);
  const live = { kind: "format" as const, name: ballot };
  return [...files, notice(`${text}\n\n${t("voting.how")}`, { buttons, live, sources, inTalk: true })];
}

export const sortStep = (room: Room): Step =>
  stepFor(TITLES, {
    who: t("facilitator"),
    async run(context) {
      const notes = notesIn(room);
      const sorter = new Sorter(context, room);
      const groups = await sorter.sort(notes);
      const { byWords } = sorter;
      const sorted = withNotes([], notes, groups, byWords !== undefined);
      const votes = sorted.themes.length > 1 && !room.setup.unattended;
      return {
        value: titlesOf(sorted),
        sources: noteSources(room),
        entries: [
          START.voting.entry({ ...storedOf(sorted), byWords }),
          ...themesEntries(room, sorted.themes, { byWords }, votes ? ballotName() : undefined),
        ],
      };
    },
  });

/** The step that follows people's advice or places late notes. They share a key, so only one runs at a time. */
export function groupingSteps(room: Room): Step[] {
  const grouping = groupingOf(room);
  if (!grouping) return [];
  const key = `${GROUPING.key}/${GROUPING.logged(room)?.seq ?? startOf(room, "voting")}`;
  const who = t("facilitator");
  const asked = REGROUP.all(room).at(-1)?.seq ?? 0;
  if (asked > (grouping.advised ?? 0) && phaseOf(room) === "voting" && !closedAt(room, "voting"))
    return [
      {
        key,
        who,
        promptedBy: [asked],
        run: (context) => regroup(context, room, { ...grouping, advised: asked }),
      },
    ];
  const late = ungroupedIn(room);
  const promptedBy = late.flatMap(({ seq }) => seq ?? []).slice(-1);
  return late.length > 0
    ? [{ key, who, promptedBy, run: (context) => placeLate(context, room, grouping, late) }]
    : [];
}

async function regroup(
  context: StepContext,
  room: Room,
  before: Grouping & { advised: number },
): Promise<Outcome> {
  const { advised } = before;
  const advice = REGROUP.all(room).flatMap(({ seq, value: { text } }) =>
    seq > (REGROUPED.read(room) ?? 0) && text ? material("advice", text) : [],
  );
  const notes = notesIn(room);
  const sorter = new Sorter(
    context,
    room,
    advice.length > 0 ? [...themeBlocks(themesOf(room)), ...advice] : [],
  );
  const groups = await sorter.sort(notes);
  const asTheyWere = (...why: Parameters<typeof notice>): Outcome => ({
    entries: [GROUPING.entry(before), notice(...why)],
  });
  if (votesIn(await context.room()).length > 0) return asTheyWere(t("regroup.voted"));
  if (sorter.byWords)
    return asTheyWere(t("regroup.failed", { reason: sorter.byWords }), { buttons: [sortAgainButton()] });

  const sorted = withNotes([], notes, groups, false);
  return {
    entries: [
      GROUPING.entry({ ...storedOf(sorted), advised }),
      TITLES.entry(titlesOf(sorted), { sources: noteSources(room) }),
      REGROUPED.entry(advised),
      ...themesEntries(room, sorted.themes, { isAgain: true }, ballotName(advised)),
    ],
  };
}

function placedByWords(themes: Theme[], late: Note[]): Group[] {
  const texts = late.map(({ text }) => text);
  const samples = themes.map((theme) => sampleOf(theme, THEME_TOKENS));
  return closestByWords(texts, samples).flatMap((position, at) => {
    const closest = themes[position];
    return closest && !late[at]?.doubtful ? { title: closest.title, members: [at] } : [];
  });
}

async function placeLate(context: StepContext, room: Room, before: Grouping, late: Note[]): Promise<Outcome> {
  const themes = themesOf(room);
  const found = await new Sorter(context, room, themeBlocks(themes)).place(late);
  const sorted = withNotes(themes, late, found ?? placedByWords(themes, late), false);
  const joined = sorted.themes
    .map((theme) => ({ ...theme, notes: theme.notes.slice(themes[theme.number - 1]?.notes.length) }))
    .filter(({ notes }) => notes.length > 0);
  const smallTalk = [...(before.smallTalk ?? []), ...sorted.smallTalk];
  const grouping = GROUPING.entry({ ...before, ...storedOf(sorted), smallTalk });
  if (joined.length === 0) return { entries: [grouping] };

  const added = sorted.themes.slice(themes.length);
  // A ballot that is no longer kept up to date cannot be given a new theme's button.
  const hasBallot = isKeptUpToDate(room, ballotName(REGROUPED.read(room)));
  const fresh = phaseOf(room) === "voting" && !hasBallot ? added : [];
  const sources = noteSources(room);
  return {
    entries: [
      grouping,
      ...added.map(({ number, title }) => lateTitle(number).entry([title], { sources })),
      notice(latePost(joined), {
        sources,
        inTalk: true,
        ...(fresh.length > 0 && { buttons: fresh.map(voteButton) }),
      }),
    ],
  };
}
