import { z } from "zod";
import type { Person } from "../../base/place.ts";
import { type DeclaredResult, declareGiven, declareResult, declareSignal } from "../../core/log/declared.ts";
import type { Room } from "../../core/log/room.ts";
import { NEXT } from "../../core/log/signals.ts";
import { type LoggedCommitment, NOTED } from "../../record/noted.ts";
import { type Note, notesOf } from "./notes.ts";
import { RETRO } from "./party.ts";
import { type Template, templateFor } from "./templates.ts";

const Deadline = z.object({ at: z.number(), shown: z.string() });
export type Deadline = z.infer<typeof Deadline>;

export const givenTo = declareGiven(z.object({ deadline: Deadline.optional() }));

const Writing = z.object({ template: z.string(), deadline: z.number().optional() });

/** It holds notes' ids and none of their words, so it outlasts the deletion of a note. */
const Grouping = z.object({
  groups: z.array(
    z.object({ notes: z.array(z.string()), column: z.string().optional(), rest: z.boolean().optional() }),
  ),
  /** Why some notes were grouped by their words, and not by a model. */
  byWords: z.string().optional(),
  /** The doubtful notes that turned out to be none. */
  smallTalk: z.array(z.string()).optional(),
  /** The newest advice that has had its answer. */
  advised: z.number().optional(),
});
export type Grouping = z.infer<typeof Grouping>;

const Titles = z.array(z.string());

const PHASES = ["writing", "sorting", "voting", "probing", "acting"] as const;
export type Phase = (typeof PHASES)[number];

/** Each is logged as its phase begins. */
export const START = {
  writing: declareResult("retro/writing", Writing),
  sorting: declareResult("retro/sorting", z.undefined()),
  voting: declareResult("retro/voting", Grouping),
  probing: declareResult("retro/probing", z.undefined()),
  acting: declareResult("retro/acting", z.undefined()),
};

/** Takes the place of the grouping with which voting began. */
export const GROUPING = declareResult("retro/grouping", Grouping);
/** Advice on how to group the notes, and the newest that led to other themes. */
export const REGROUP = declareSignal("regroup", z.object({ text: z.string() }));
export const REGROUPED = declareResult("retro/regrouped", z.number());
export const INVITED = declareResult("retro/invited", z.undefined());

// These hold a model's words, and are erased with any note.
export const TITLES = declareResult("retro/titles", Titles);
/** Apart from the others, which outlast the deletion of a late note. */
export const lateTitle = (theme: number): DeclaredResult<string[]> =>
  declareResult(`retro/titles/${theme}`, Titles);
export const PROPOSALS = declareResult("retro/proposals", z.array(z.string()));

/** When the present phase closes. */
export const DEADLINE = declareSignal("deadline", z.number());
// Both hold a theme's number.
export const VOTE = declareSignal("vote", z.number());
export const UNVOTE = declareSignal("unvote", z.number());

export const phaseOf = (room: Room): Phase | undefined =>
  room.setup.format === RETRO ? PHASES.findLast((phase) => START[phase].logged(room)) : undefined;

export const startOf = (room: Room, phase: Phase): number => START[phase].logged(room)?.seq ?? Infinity;

export const templateOf = (room: Room): Template => templateFor(START.writing.read(room)?.template);

export const deadlineOf = (room: Room, phase: Phase): number | undefined =>
  DEADLINE.all(room).findLast(({ seq }) => seq > startOf(room, phase))?.value ??
  (phase === "writing" ? START.writing.read(room)?.deadline : undefined);

/** The number of the `next` that ends a phase. One that was said before the phase began does not. */
export const closedAt = (room: Room, phase: Phase): number | undefined =>
  NEXT.all(room).find(({ seq }) => seq > startOf(room, phase))?.seq;

/** Whether people can still write or vote at the time `now`. */
export const isOpenFor = (room: Room, phase: Phase, now: number): boolean =>
  room.status === "open" &&
  phaseOf(room) === phase &&
  !closedAt(room, phase) &&
  now < (deadlineOf(room, phase) ?? Infinity);

/** A note that comes after writing has closed still joins a theme, until voting has closed too. */
export const takesNotes = (room: Room): boolean =>
  room.status === "open" && phaseOf(room) !== undefined && !START.probing.logged(room);

export const notesIn = (room: Room): Note[] => notesOf(room, startOf(room, "probing"));

export const groupingOf = (room: Room): Grouping | undefined =>
  GROUPING.read(room) ?? START.voting.read(room);

/** The votes that stand. One for a theme that has since been grouped away does not. */
export function votesIn(room: Room): { by: Person; theme: number }[] {
  const since = REGROUPED.logged(room)?.seq ?? 0;
  const votes = new Map<string, { by: Person; theme: number }>();
  for (const signal of room.signals) {
    const { by, seq } = signal;
    if (!by || seq < since) continue;
    if (VOTE.is(signal)) votes.set(`${signal.value}/${by.id}`, { by, theme: signal.value });
    if (UNVOTE.is(signal)) votes.delete(`${signal.value}/${by.id}`);
  }
  return [...votes.values()];
}

type Confirmed = LoggedCommitment & { messageId?: string };

export const confirmedIn = (room: Room): Confirmed[] =>
  NOTED.action.all(room).map(({ value, messageId }) => ({ ...value, messageId }));

/** The proposals that someone has, by their numbers. */
export function takenIn(room: Room): Map<number, Confirmed> {
  const newest = new Map(
    confirmedIn(room).flatMap((item) => (item.proposal ? [[item.proposal, item] as const] : [])),
  );
  return new Map([...newest].filter(([, { undone }]) => !undone));
}

export const proposalsIn = (room: Room): string[] => PROPOSALS.read(room) ?? [];

/** The entries that text made from the notes depends on. */
export const noteSources = (room: Room): { first: number; last: number } => ({
  first: room.opened.seq,
  last: Math.min(startOf(room, "probing"), room.seq),
});
