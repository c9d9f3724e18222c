import { sha256 } from "../../base/digest.ts";
import { type PlatformTraits, threadPath } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { DAY_MS } from "../../base/time.ts";
import type { Account } from "../../models/call.ts";
import { describeShortfall, resetOf, settingOf, type Shortfall } from "../../models/cap-error.ts";
import { markdownText } from "../../record/escape.ts";
import { type NewEntry, notice } from "../log/entry.ts";
import type { Room } from "../log/room.ts";
import { type Pause, pauseKey, pauseOf } from "../steps/pause.ts";
import { type Prompting, promptsOf } from "../steps/payers.ts";
import type { Step } from "../steps/step.ts";
import type { Uses } from "./parts.ts";

// A step whose call does not fit under a spending cap waits, and the rest of the room goes on.

export type PauseParts = Uses<"store" | "ledger" | "formats">;

/** The result of the newest look at the caps. */
const CHECKED = "caps-checked";
/** Another process's calls may have held what was missing, so the caps are looked at again, ever less often. */
const FIRST_CHECK_MS = 15_000;
const MARK = "paused:";

const promptsFor = ({ formats }: Uses<"formats">, room: Room, step: Step): Prompting[] =>
  promptsOf(room, step, formats[room.setup.format]?.isPrompt);

/** Whom a step's calls are charged to, and the entries that make them the ones. */
export function accountFor(parts: Uses<"formats">, room: Room, step: Step): Account & Pick<Pause, "prompts"> {
  const prompts = promptsFor(parts, room, step);
  const people = prompts.map(({ by }) => by);
  return {
    place: room.place,
    opened: room.opened.at,
    payers: people.filter(({ id }, index) => people.findIndex((other) => other.id === id) === index),
    forRecord: room.status === "ending" && !step.background,
    prompts: prompts.map(({ seq }) => seq),
  };
}

/**
 * A terminal must not hang, and a guest does not stay on in people's own thread, which it would go on
 * hearing. Where no cap will start afresh, only an open room with people in it has anything to wait for.
 */
export const isWorthWaiting = (room: Room, { inShell }: PlatformTraits, { until }: Shortfall): boolean =>
  !inShell &&
  room.opened.origin !== "guest" &&
  (until !== undefined || (room.status === "open" && !room.setup.unattended));

/** Logs that the step waits, and has the host say so once for each cause. */
export async function pauseStep(
  { store }: Uses<"store">,
  { room, step, prompts }: { room: Room; step: Step; prompts: number[] },
  shortfall: Shortfall,
  append: (entries: NewEntry[], id?: string) => Promise<void>,
): Promise<void> {
  const { scope, need, until, cap, payer } = shortfall;
  await store.values.set(MARK + threadPath(room.place), true);
  if (!step.background) {
    const cause = [room.opened.seq, room.status, scope, until, cap, scope === "personDay" && payer?.id];
    await append([notice(pauseLine(room, shortfall))], `paused:${sha256(cause.join()).slice(0, 16)}`);
  }
  const value: Pause = { scope, need, until, prompts };
  await append([{ type: "result", key: pauseKey(step.key), value, lasting: step.background }]);
}

function pauseLine(room: Room, shortfall: Shortfall): string {
  const { scope, until, payer } = shortfall;
  const cause = describeShortfall(shortfall, payer && `${markdownText(payer.name)}'s`);
  const raised = `${settingOf(shortfall)} is raised`;
  const when = until === undefined ? `if ${raised}` : `at ${resetOf(scope)}, or sooner if ${raised}`;
  const isOwn = scope === "personDay";
  if (room.status === "ending")
    return `${cause}. The record will be written ${when}.${isOwn ? " Anyone else can say `@Party end` to have it now." : ""}`;
  if (isOwn)
    return `${cause}. What they asked for goes on ${when}. Anyone else can carry on here, as with \`@Party more\`.`;
  const ending = until === undefined ? " `@Party end` writes the record." : "";
  return `${cause}. The personas pause, and go on ${when}. Whatever needs no model still works.${ending}`;
}

/** Takes out the steps that wait. `check` is the step that will let them go, and `resumes` says that one will by itself. */
export function withoutPaused(
  parts: PauseParts,
  room: Room,
  steps: Step[],
): { free: Step[]; check: Step[]; resumes: boolean } {
  const paused = steps.filter((step) => waits(parts, room, step));
  // What is left of the memory is no reason to keep a room from ending.
  if (room.status === "ending" && steps.every(({ background }) => background))
    return {
      free: steps.map((step) => (paused.includes(step) ? givenUp(step) : step)),
      check: [],
      resumes: false,
    };
  return {
    free: steps.filter((step) => !paused.includes(step)),
    check: paused.length > 0 ? [checkStep(parts, room, paused)] : [],
    resumes: paused.some(({ key, background }) => !background && pauseOf(room, key)?.value.until),
  };
}

/** A step that waits for one person's cap is tried again as soon as somebody prompts it anew. */
function waits(parts: PauseParts, room: Room, step: Step): boolean {
  const pause = pauseOf(room, step.key)?.value;
  if (pause?.scope !== "personDay") return pause !== undefined;
  return promptsFor(parts, room, step).every(({ seq }) => pause.prompts.includes(seq));
}

const givenUp = (step: Step): Step => ({
  ...step,
  run: () => Promise.reject(new Problem("It did not fit under a spending cap.")),
});

function checkStep(parts: PauseParts, room: Room, steps: Step[]): Step {
  const { store, ledger } = parts;
  const pauses = steps.flatMap((step) => {
    const pause = pauseOf(room, step.key);
    return pause ? [{ step, ...pause }] : [];
  });
  const checked = room.results.get(CHECKED);
  const pausedAt = Math.max(...pauses.map(({ at }) => at));
  const lookedAt = Math.max(pausedAt, checked?.at ?? 0);
  // Every cap that starts afresh does so at a midnight.
  const midnight = (Math.floor(lookedAt / DAY_MS) + 1) * DAY_MS;
  const again = lookedAt + Math.max(FIRST_CHECK_MS, lookedAt - pausedAt);
  const key = `${CHECKED}:${Math.max(checked?.seq ?? 0, ...pauses.map(({ seq }) => seq))}`;

  const run: Step["run"] = async () => {
    const over: string[] = [];
    for (const { step, value } of pauses)
      if (await ledger.fits(accountFor(parts, room, step), value.need)) over.push(pauseKey(step.key));
    const mark = MARK + threadPath(room.place);
    await (over.length < pauses.length ? store.values.set(mark, true) : store.values.delete(mark));
    const earlier = [...room.results.keys()].filter((known) => known.startsWith(`${CHECKED}:`));
    return { entries: [{ type: "result", key: CHECKED, lasting: true, retires: [...over, ...earlier] }] };
  };
  // The caps may have been raised since the last look, if that was before this process started.
  return { key, background: true, at: lookedAt < ledger.since ? 0 : Math.min(again, midnight), run };
}

/** At start-up, has each paused room look at the caps. One that still waits marks itself again. */
export async function wakePausedRooms({ store }: Uses<"store">): Promise<void> {
  for (const mark of await store.values.keys(MARK)) {
    await store.values.delete(mark);
    await store.queue.wake(mark.replace(MARK, "room:"));
  }
}
