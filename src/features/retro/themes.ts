import { shorten } from "../../base/wording.ts";
import type { Room } from "../../core/log/room.ts";
import { t } from "./lines.ts";
import type { Note } from "./notes.ts";
import { notesIn, START, TITLES, UNVOTE, VOTE } from "./state.ts";

export interface Theme {
  number: number;
  title: string;
  column?: string;
  /** The notes that fit no theme. */
  rest?: boolean;
  notes: Note[];
  voters: Set<string>;
}

export function themesOf(room: Room): Theme[] {
  const { groups = [] } = START.voting.read(room) ?? {};
  const titles = TITLES.read(room);
  const unplaced = new Map(notesIn(room).map((note) => [note.id, note]));
  const themes = groups.map(({ notes: ids, column, rest }, index): Theme => {
    const notes = ids.flatMap((id) => unplaced.get(id) ?? []);
    for (const id of ids) unplaced.delete(id);
    const title =
      titles?.[index] ?? (rest ? t("themes.rest") : shorten(notes[0]?.text ?? t("themes.deleted"), 60));
    return { number: index + 1, title, column, rest, notes, voters: new Set() };
  });
  for (const signal of room.signals) {
    if (signal.by && VOTE.is(signal)) themes[signal.value - 1]?.voters.add(signal.by.id);
    if (signal.by && UNVOTE.is(signal)) themes[signal.value - 1]?.voters.delete(signal.by.id);
  }
  // An edit can add points to a list after it was sorted, and a retro can end before it is.
  if (unplaced.size === 0) return themes;
  const late = { title: t("themes.ungrouped"), rest: true, notes: [...unplaced.values()] };
  return [...themes, { ...late, number: themes.length + 1, voters: new Set() }];
}

/** Most votes first, and among equals the theme with the most notes. */
export const ranked = (themes: Theme[]): Theme[] =>
  themes.toSorted(
    (a, b) =>
      b.voters.size - a.voters.size ||
      Number(a.rest ?? false) - Number(b.rest ?? false) ||
      b.notes.length - a.notes.length,
  );

/** Up to three. Once anyone has voted, a theme without a vote is not among them. */
export function topThemes(room: Room): Theme[] {
  const themes = ranked(themesOf(room).filter(({ notes }) => notes.length > 0));
  const chosen = themes.filter(({ voters }) => voters.size > 0);
  return (chosen.length > 0 ? chosen : themes).slice(0, 3);
}
