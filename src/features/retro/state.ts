import type { Person } from "../../base/place.ts";
import { shorten } from "../../base/wording.ts";
import type { Logged, Result, Signal } from "../../core/log/entry.ts";
import { type Room, valueOf } from "../../core/log/room.ts";
import { type Note, notesOf } from "./notes.ts";
import { RETRO } from "./party.ts";
import { type Template, templateFor } from "./templates.ts";

/** A retro is in the last of these phases that its log has a result for. */
const PHASES = ["writing", "sorting", "voting", "probing", "acting"] as const;
export type Phase = (typeof PHASES)[number];

export const phaseKey = (phase: Phase): string => `retro/${phase}`;
export const begin = (phase: Phase, value?: unknown): Result => ({
  type: "result",
  key: phaseKey(phase),
  value,
});

export const phaseOf = (room: Room): Phase | undefined =>
  room.setup.format === RETRO ? PHASES.findLast((phase) => room.results.has(phaseKey(phase))) : undefined;

const beganAt = (room: Room, phase: Phase): number => room.results.get(phaseKey(phase))?.seq ?? Infinity;

/** The value of the writing phase. */
export interface Writing {
  template: string;
  deadline?: number;
}

/** The value of the voting phase. It holds no words, so it outlasts the deletion of a note. */
export interface Grouping {
  groups: { notes: string[]; column?: string; rest?: boolean }[];
  /** Why some notes were grouped by their words, and not by a model. */
  byWords?: string;
}

// Steps whose results hold a model's words, which are erased with any note.
export const TITLES = "retro/titles";
export const PROPOSALS = "retro/proposals";

export const templateOf = (room: Room): Template =>
  templateFor(valueOf<Writing>(room, phaseKey("writing"))?.template);

export function deadlineOf(room: Room, phase: Phase): number | undefined {
  const set = room.signals.findLast(({ name, seq }) => name === "deadline" && seq > beganAt(room, phase));
  if (set) return Number(set.value);
  return phase === "writing" ? valueOf<Writing>(room, phaseKey(phase))?.deadline : undefined;
}

/** The `next` that ends a phase. One that was said before the phase began does not. */
export const closerOf = (room: Room, phase: Phase): Logged<Signal> | undefined =>
  room.signals.find(({ name, seq }) => name === "next" && seq > beganAt(room, phase));

/** Whether people can still write or vote at the time `now`. */
export const isOpenFor = (room: Room, phase: Phase, now: number): boolean =>
  room.status === "open" &&
  phaseOf(room) === phase &&
  !closerOf(room, phase) &&
  now < (deadlineOf(room, phase) ?? Infinity);

/** What is said once writing has closed is talk, and no longer a note. */
export const notesIn = (room: Room): Note[] => notesOf(room, beganAt(room, "sorting"));

export interface Theme {
  number: number;
  title: string;
  column?: string;
  /** The notes that fit no theme. */
  rest?: boolean;
  notes: Note[];
  voters: Set<string>;
}

export const REST_TITLE = "Other notes";

export function themesOf(room: Room): Theme[] {
  const { groups = [] } = valueOf<Grouping>(room, phaseKey("voting")) ?? {};
  const titles = valueOf<string[]>(room, TITLES);
  const unplaced = new Map(notesIn(room).map((note) => [note.id, note]));
  const themes = groups.map(({ notes: ids, column, rest }, index): Theme => {
    const notes = ids.flatMap((id) => unplaced.get(id) ?? []);
    for (const id of ids) unplaced.delete(id);
    const title = titles?.[index] ?? (rest ? REST_TITLE : shorten(notes[0]?.text ?? "Deleted notes", 60));
    return { number: index + 1, title, column, rest, notes, voters: new Set() };
  });
  for (const { name, value, by } of room.signals) {
    const voters = themes[Number(value) - 1]?.voters;
    if (by && name === "vote") voters?.add(by.id);
    if (by && name === "unvote") voters?.delete(by.id);
  }
  // An edit can add points to a list after it was sorted, and a retro can end before it is.
  const late = { number: themes.length + 1, title: "Not grouped", rest: true, voters: new Set<string>() };
  return unplaced.size > 0 ? [...themes, { ...late, notes: [...unplaced.values()] }] : themes;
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

/** The value of an `action` signal, as JSON. */
export interface Confirmed {
  text: string;
  owner: Pick<Person, "id" | "name">;
  due: string;
  /** Its number in the channel's memory, unless that is off. */
  id?: number;
  /** The number of the proposal that it was. */
  proposal?: number;
}

export const confirmedIn = (room: Room): Confirmed[] =>
  room.signals.flatMap(({ name, value }) =>
    name === "action" && typeof value === "string" ? (JSON.parse(value) as Confirmed) : [],
  );

export const proposalsIn = (room: Room): string[] => valueOf<string[]>(room, PROPOSALS) ?? [];

/** The entries that text made from the notes depends on. */
export const noteSources = (room: Room): { first: number; last: number } => ({
  first: room.opened.seq,
  last: Math.min(beganAt(room, "sorting"), room.seq),
});
