import { z } from "zod";
import { sha256 } from "../../base/digest.ts";
import { type PlatformTraits, threadPath } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { DAY_MS } from "../../base/time.ts";
import type { Account } from "../../models/call.ts";
import { describeShortfall, settingOf, type Shortfall } from "../../models/cap-error.ts";
import { markdownText } from "../../record/escape.ts";
import { declareResult } from "../log/declared.ts";
import { type NewEntry, notice } from "../log/entry.ts";
import type { Room } from "../log/room.ts";
import { type Pause, pauseOf } from "../steps/pause.ts";
import { type Prompter, promptersOf } from "../steps/payers.ts";
import type { Step } from "../steps/step.ts";
import { t } from "./lines.ts";
import type { Uses } from "./parts.ts";

// A step whose call does not fit under a spending cap waits, and the rest of the room goes on.

export type PauseParts = Uses<"store" | "ledger" | "formats">;

/** The result of the newest look at the caps. */
const CHECKED = declareResult("caps-checked", z.undefined());
/** Another process's calls may have held what was missing, so the caps are looked at again, ever less often. */
const FIRST_CHECK_MS = 15_000;
/** Each paused room has a value under this prefix, so that start-up finds it. */
const PAUSED_KEY = "paused:";

const promptersFor = ({ formats }: Uses<"formats">, room: Room, step: Step): Prompter[] =>
  promptersOf(room, step, formats[room.setup.format]?.isPrompt);

export const leavesNoRecord = ({ formats }: Uses<"formats">, room: Room): boolean =>
  formats[room.setup.format]?.leavesNoRecord === true;

/** Whom a step's calls are charged to, and the entries with which they prompted it. */
export function accountFor(parts: Uses<"formats">, room: Room, step: Step): Account & Pick<Pause, "prompts"> {
  const prompts = promptersFor(parts, room, step);
  const people = prompts.map(({ by }) => by);
  return {
    place: room.place,
    opened: room.opened.at,
    payers: people.filter(({ id }, index) => people.findIndex((other) => other.id === id) === index),
    // Where no record will be written, nothing is kept back for one.
    forRecord: leavesNoRecord(parts, room) || (room.status === "ending" && !step.background),
    prompts: prompts.map(({ seq }) => seq),
  };
}

/**
 * Whether a step pauses at a cap, or fails. A terminal must not hang, and a guest must not go on hearing people's
 * own thread. If the cap never resets, only an open room with people in it waits, for it to be raised.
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
  await store.values.set(PAUSED_KEY + threadPath(room.place), true);
  if (!step.background) {
    const cause = [room.opened.seq, room.status, scope, until, cap, scope === "personDay" && payer?.id];
    await append([notice(pauseLine(room, shortfall))], `paused:${sha256(cause.join()).slice(0, 16)}`);
  }
  const pause = { scope, need, until, prompts };
  await append([pauseOf(step.key).entry(pause, { lasting: step.background, verbatim: true })]);
}

function pauseLine(room: Room, shortfall: Shortfall): string {
  const { scope, until, payer } = shortfall;
  const cause = describeShortfall(shortfall, payer && markdownText(payer.name));
  const values = { cause, setting: settingOf(shortfall) };
  const when = until === undefined ? "raised" : scope === "month" ? "month" : "day";
  const isOwn = scope === "personDay";
  if (room.status !== "ending")
    return t(isOwn ? `paused.own.${until ? "day" : "raised"}` : `paused.${when}`, values);
  return [t(`paused.record.${when}`, values), ...(isOwn ? [t("paused.record.byAnother")] : [])].join(" ");
}

/** Takes out the steps that wait. `check` looks at the caps for them; `resumes` says that one waits for a cap that resets. */
export function withoutPaused(
  parts: PauseParts,
  room: Room,
  steps: Step[],
): { free: Step[]; check: Step[]; resumes: boolean } {
  const paused = steps.filter((step) => waits(parts, room, step));
  // A paused background step, such as learning, must not keep a room from ending.
  if (room.status === "ending" && steps.every(({ background }) => background))
    return {
      free: steps.map((step) => (paused.includes(step) ? failedAtCap(step) : step)),
      check: [],
      resumes: false,
    };
  return {
    free: steps.filter((step) => !paused.includes(step)),
    check: paused.length > 0 ? [checkStep(parts, room, paused)] : [],
    resumes: paused.some(({ key, background }) => !background && pauseOf(key).read(room)?.until),
  };
}

/** A step that waits for one person's cap is tried again as soon as somebody prompts it anew. */
function waits(parts: PauseParts, room: Room, step: Step): boolean {
  const pause = pauseOf(step.key).read(room);
  if (pause?.scope !== "personDay") return pause !== undefined;
  return promptersFor(parts, room, step).every(({ seq }) => pause.prompts.includes(seq));
}

const failedAtCap = (step: Step): Step => ({
  ...step,
  run: () => Promise.reject(new Problem("It did not fit under a spending cap.")),
});

function checkStep(parts: PauseParts, room: Room, steps: Step[]): Step {
  const { store, ledger } = parts;
  const pauses = steps.flatMap((step) => {
    const pause = pauseOf(step.key);
    const [logged, value] = [pause.logged(room), pause.read(room)];
    return logged && value ? [{ step, ...logged, value }] : [];
  });
  const checked = CHECKED.logged(room);
  const pausedAt = Math.max(...pauses.map(({ at }) => at));
  const lookedAt = Math.max(pausedAt, checked?.at ?? 0);
  // Every cap that starts afresh does so at a midnight.
  const midnight = (Math.floor(lookedAt / DAY_MS) + 1) * DAY_MS;
  const again = lookedAt + Math.max(FIRST_CHECK_MS, lookedAt - pausedAt);
  const key = `${CHECKED.key}:${Math.max(checked?.seq ?? 0, ...pauses.map(({ seq }) => seq))}`;

  const run: Step["run"] = async () => {
    const resumed: string[] = [];
    for (const { step, value } of pauses)
      if (await ledger.fits(accountFor(parts, room, step), value.need)) resumed.push(pauseOf(step.key).key);
    const pausedKey = PAUSED_KEY + threadPath(room.place);
    await (resumed.length < pauses.length
      ? store.values.set(pausedKey, true)
      : store.values.delete(pausedKey));
    const earlier = [...room.results.keys()].filter((known) => known.startsWith(`${CHECKED.key}:`));
    return { entries: [CHECKED.entry(undefined, { lasting: true, retires: [...resumed, ...earlier] })] };
  };
  // The caps may have been raised since the last look, if that was before this process started.
  return { key, background: true, at: lookedAt < ledger.since ? 0 : Math.min(again, midnight), run };
}

/** At start-up, has each paused room look at the caps. One that still waits stores its key again. */
export async function wakePausedRooms({ store }: Uses<"store">): Promise<void> {
  for (const pausedKey of await store.values.keys(PAUSED_KEY)) {
    await store.values.delete(pausedKey);
    await store.queue.wake(pausedKey.replace(PAUSED_KEY, "room:"));
  }
}
