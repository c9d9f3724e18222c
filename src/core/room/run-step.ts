import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { draftShown } from "../../base/links.ts";
import { Problem, unforeseen } from "../../base/problem.ts";
import { unlessAborted } from "../../base/unless-aborted.ts";
import type { Face } from "../../cast/cast.ts";
import { ModelError } from "../../models/call.ts";
import { CapError } from "../../models/cap-error.ts";
import { StoreFailure } from "../../store/store.ts";
import { type Derived, type NewEntry, notice, type Result, type StoredValue } from "../log/entry.ts";
import type { Room } from "../log/room.ts";
import { REPEAT } from "../log/signals.ts";
import { createStepContext } from "../steps/step-context.ts";
import type { StepContext, Outcome, Step } from "../steps/step.ts";
import { channelRepository } from "./channel-repository.ts";
import { t } from "./lines.ts";
import { outsidersCame, withoutBriefing } from "./outsiders.ts";
import type { Uses } from "./parts.ts";
import { accountFor, isWorthWaiting, leavesNoRecord, type PauseParts, pauseStep } from "./pauses.ts";
import { VoiceModels } from "./voice-models.ts";

export type StepParts = PauseParts &
  Uses<
    "rooms" | "models" | "memory" | "platformAt" | "sharedChannels" | "repositories" | "store" | "telemetry"
  >;

export interface StepControl {
  /** The room no longer wants this step: nothing more of it is logged. */
  signal: AbortSignal;
  closing: AbortSignal;
  /** Nothing is logged or shown until this resolves. */
  released?: Promise<void>;
  /** The step has logged something, and goes on. */
  onLogged(): void;
}

/** Runs a step and logs how it ended, in one write with the entries that it made. */
export async function runStep(parts: StepParts, room: Room, step: Step, control: StepControl): Promise<void> {
  const { rooms, models, memory, telemetry } = parts;
  const { signal, released } = control;
  let isHeld = released !== undefined;
  void released?.then(() => (isHeld = false));
  const platform = parts.platformAt(room.place);
  const from = room.seq;
  // One result for each step, even if two workers both think that the room is theirs.
  const repeated = REPEAT.all(room).findLast(({ value }) => value.includes(step.key));
  const resultId = `result:${repeated?.seq ?? room.since}/${step.key}`;
  const drafts = new Map<string, Face>();
  const voices = new VoiceModels();

  /** A full disk is no reason for a step to fail, and words that are paid for wait in memory until it clears. */
  async function untilStoreWorks<T>(work: () => Promise<T>): Promise<T> {
    for (;;) {
      signal.throwIfAborted();
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof StoreFailure)) throw error;
        telemetry.log.error({ room: room.key, reason: error.message }, "the store holds up a step");
        await sleep(1_000, undefined, { signal: control.closing });
      }
    }
  }

  // With an id, a write that was saved and lost only its answer is not saved again.
  async function append(entries: NewEntry[], id = `step:${randomUUID()}`): Promise<void> {
    if (released) await unlessAborted(released, signal);
    const noted = voices.notedIn(entries);
    await untilStoreWorks(() => rooms.append(room.key, noted, { id }));
    for (const entry of entries) if (entry.type === "said") drafts.delete(entry.speaker.code);
    if (id !== resultId) control.onLogged();
  }

  function draft(speaker: Face, text: string): void {
    if (signal.aborted || isHeld || (!text && !drafts.has(speaker.code))) return;
    drafts.set(speaker.code, speaker);
    platform.draft?.(room.place, speaker, draftShown(text));
  }

  // A cap that the room can wait for ends the step there and then, so that no fallback is taken for its result.
  const pausing = new AbortController();
  function pauseAtCap(error: unknown): never {
    if (error instanceof CapError && isWorthWaiting(room, platform, error.shortfall)) pausing.abort(error);
    throw error;
  }

  const { prompts, ...account } = accountFor(parts, room, step);
  const plainContext = createStepContext(
    {
      models,
      account,
      leavesNoRecord: leavesNoRecord(parts, room),
      signal: AbortSignal.any([signal, pausing.signal]),
      append: (entries, id) =>
        pausing.signal.aborted ? Promise.reject(pausing.signal.reason) : append(entries, id),
      draft,
      onVoices: models.offline ? undefined : (speakers, model) => voices.add(speakers, model),
      // Said once for each point in the talk, however many calls wait there.
      async onWait(line) {
        if (!step.background) await append([notice(line)], `waiting:${room.talk.at(-1)?.seq ?? room.since}`);
      },
      async room() {
        const now = (await rooms.readRecent(room.key)) ?? room;
        return (await outsidersCame(parts, room)) ? withoutBriefing(now) : now;
      },
      repository: () => channelRepository(parts, room.place),
      brief: (place, ids) => memory.brief(place, ids),
    },
    room,
  );
  let calls = 0;
  const call = <T>(work: () => Promise<T>): Promise<T> =>
    untilStoreWorks(work)
      .catch(pauseAtCap)
      .finally(() => calls++);
  const context: StepContext = {
    ...plainContext,
    write: (request) => call(() => plainContext.write(request)),
    answer: (schema, request) => call(() => plainContext.answer(schema, request)),
  };

  // A nearly full disk can take a call's reservation and then refuse its result, time after time.
  let wasted = 0;
  async function run(): Promise<Outcome<StoredValue>> {
    if (step.who && (await outsidersCame(parts, room))) throw new Problem(t("outsidersCame"));
    const before = calls;
    try {
      return await step.run(context);
    } catch (error) {
      if (error instanceof StoreFailure && calls > before && ++wasted > 1) throw new Problem(error.message);
      throw error;
    }
  }

  const result: Result = { type: "result", key: step.key, lasting: step.background };
  try {
    const { value, sources, verbatim, entries = [], again } = await untilStoreWorks(run);
    pausing.signal.throwIfAborted();
    const began = calls > 0 && !step.background && !step.promptedBy ? from : undefined;
    // What was deleted or edited while the step read it must not come back in what the step made.
    const read = calls > 0 && !step.quotesTalk && !step.background ? { first: 0, last: from } : sources;
    if (again || (read && (await untilStoreWorks(() => wasRevised(parts, room.key, from, read))))) return;
    await append([...entries, { ...result, value, sources, verbatim, began }], resultId);
  } catch (error) {
    if (signal.aborted || control.closing.aborted) return;
    if (pausing.signal.aborted) {
      const { shortfall, message } = pausing.signal.reason as CapError;
      telemetry.log.warn({ room: room.key, step: step.key, reason: message }, "step paused");
      return await untilStoreWorks(() => pauseStep(parts, { room, step, prompts }, shortfall, append));
    }
    const known = error instanceof Problem;
    telemetry.log[known ? "warn" : "error"](
      { room: room.key, step: step.key, ...(known ? { reason: error.message } : { err: error }) },
      "step failed",
    );
    const failure = known ? error.message : unforeseen();
    const capped = !step.background && error instanceof ModelError && error.kind === "cap";
    await append([{ ...result, failure, who: step.background ? undefined : step.who, capped }], resultId);
  } finally {
    for (const speaker of drafts.values()) platform.draft?.(room.place, speaker, "");
  }
}

async function wasRevised(
  { rooms }: StepParts,
  key: string,
  after: number,
  sources: Required<Derived>["sources"],
): Promise<boolean> {
  const later = await rooms.entries(key, after);
  return later.some(
    (entry) =>
      entry.type === "revised" && entry.of.some((seq) => seq >= sources.first && seq <= sources.last),
  );
}
