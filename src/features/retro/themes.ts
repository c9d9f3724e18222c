import { estimateTokens, shorten } from "../../base/wording.ts";
import type { Room } from "../../core/log/room.ts";
import { t } from "./lines.ts";
import { type Note, readable } from "./notes.ts";
import { groupingOf, lateTitle, notesIn, REGROUPED, TITLES, votesIn } from "./state.ts";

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
  const { groups = [] } = groupingOf(room) ?? {};
  const titles = TITLES.read(room);
  const written = new Map(notesIn(room).map((note) => [note.id, note]));
  const votes = votesIn(room);
  return groups.map(({ notes: ids, column, rest }, index): Theme => {
    const notes = ids.flatMap((id) => written.get(id) ?? []);
    const title =
      titles?.[index] ??
      lateTitleOf(room, index + 1) ??
      (rest ? t("themes.rest") : shorten(notes[0]?.text ?? t("themes.deleted"), 60));
    const voters = new Set(votes.flatMap(({ theme, by }) => (theme === index + 1 ? by.id : [])));
    return { number: index + 1, title, column, rest, notes, voters };
  });
}

function lateTitleOf(room: Room, theme: number): string | undefined {
  const { logged, read } = lateTitle(theme);
  return (logged(room)?.seq ?? 0) > (REGROUPED.logged(room)?.seq ?? 0) ? read(room)?.[0] : undefined;
}

/** Late notes, points that an edit has added, and all the notes of a retro that ended before they were grouped. */
export function ungroupedIn(room: Room): Note[] {
  const { groups = [], smallTalk = [] } = groupingOf(room) ?? {};
  const sorted = new Set([...groups.flatMap(({ notes }) => notes), ...smallTalk]);
  return notesIn(room).filter(({ id }) => !sorted.has(id));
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

/** All of a theme's notes for a model, or an even spread of them if they are too many. */
export function sampleOf({ notes }: Theme, tokens: number): string {
  const texts = notes.map((note) => readable(note, 1_000));
  const stride = Math.ceil(estimateTokens(texts.join("\n")) / tokens);
  return texts.filter((_, index) => index % stride === 0).join("\n");
}
