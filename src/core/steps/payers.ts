import type { Person } from "../../base/place.ts";
import {
  type Heard,
  type Logged,
  reachesPersonas,
  type Signal,
  type WithoutValue,
  UNASKED,
} from "../log/entry.ts";
import { isHeard, type Room, talkAfter } from "../log/room.ts";
import { REPEAT, STOP } from "../log/signals.ts";
import type { Step } from "./step.ts";

/** An entry with which someone set the room to work. */
export interface Prompter {
  seq: number;
  by: Person;
}

/** Whether a message or a signal can call for a model in this format. */
export type IsPrompt = (entry: Logged<Heard> | WithoutValue<Signal>) => boolean;

const asksForWork: IsPrompt = (entry) =>
  entry.type === "heard" ? reachesPersonas(entry.to) && !entry.earlier : !STOP.is(entry);

/** Who pays for a step: the first of these who is not at their own cap. */
export function promptersOf(room: Room, step: Step, isPrompt: IsPrompt = asksForWork): Prompter[] {
  const named = step.promptedBy ? promptsAt(room, step.promptedBy) : [];
  if (named.length > 0 || (step.promptedBy && step.background)) return named;

  const { ending, opened } = room;
  const before = (seq: number): Prompter => newestBefore(room, seq, isPrompt);
  if (room.status === "ending" && ending) {
    const ender = prompterOf(ending)[0] ?? (opened.origin === UNASKED ? opened : before(ending.seq));
    return [ender, ...backTo(before(Infinity), before, ({ seq }) => seq > ending.seq).slice(0, -1)];
  }
  // Someone at their cap who speaks up while the room works for another does not stop that work.
  const results = [...room.results.values()];
  const cameMidWork = ({ seq }: Prompter): boolean =>
    results.some((result) => (result.began ?? Infinity) < seq && seq < result.seq);
  return backTo(before(Infinity), before, cameMidWork);
}

/** The messages and signals with these numbers that are still there. */
export function promptsAt(room: Room, seqs: number[]): Prompter[] {
  const after = Math.min(...seqs) - 1;
  const signals = room.signals.slice(room.signals.findLastIndex(({ seq }) => seq <= after) + 1);
  return [...talkAfter(room, after).filter(isHeard), ...signals]
    .filter(({ seq }) => seqs.includes(seq))
    .flatMap(prompterOf);
}

/** From `newest` backwards, up to and including the first that `goesOn` turns down. */
function backTo(
  newest: Prompter,
  before: (seq: number) => Prompter,
  goesOn: (prompt: Prompter) => boolean,
): Prompter[] {
  const prompts = [newest];
  for (let last = newest; goesOn(last);) prompts.push((last = before(last.seq)));
  return prompts;
}

function newestBefore(room: Room, before: number, isPrompt: IsPrompt): Prompter {
  const counts = (entry: Logged<Heard> | WithoutValue<Signal>): boolean =>
    entry.seq < before &&
    (isPrompt(entry) || (entry.type === "signal" && REPEAT.is(entry))) &&
    prompterOf(entry).length > 0;
  const line = room.talk.findLast((each): each is Logged<Heard> => isHeard(each) && counts(each));
  const signal = room.signals.findLast(counts);
  const newest = line && line.seq > (signal?.seq ?? 0) ? line : signal;
  return (newest && prompterOf(newest)[0]) ?? room.opened;
}

function prompterOf(entry: Logged<Heard> | WithoutValue<Signal>): Prompter[] {
  const by = entry.type === "heard" ? entry.author : entry.by;
  return by && !by.bot ? [{ seq: entry.seq, by }] : [];
}
