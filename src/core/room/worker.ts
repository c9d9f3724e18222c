import { ENGLISH } from "../../base/catalogue.ts";
import { inLanguage, switchLanguage } from "../../base/language.ts";
import { messageOf } from "../../base/problem.ts";
import { erasureLock } from "../../memory/unless-revised.ts";
import type { Job } from "../../store/store.ts";
import { cutOffOf, isCalledOff } from "../format/cues.ts";
import { languageOfRoom, type Room } from "../log/room.ts";
import type { HeldRoom } from "../log/rooms.ts";
import type { Step } from "../steps/step.ts";
import { ActivityWatch } from "./activity.ts";
import { expireRoom } from "./expiry.ts";
import { letGoOfOldTalk } from "./let-go.ts";
import { dueUpdate, updateLivePost } from "./live-posts.ts";
import { emptyOutbox } from "./outbox.ts";
import type { Parts } from "./parts.ts";
import { plan } from "./plan.ts";
import { RetryingTask } from "./retrying-task.ts";
import { runStep } from "./run-step.ts";
import { setAsideSteps, setRoomAside } from "./set-aside.ts";
import { thinkersOf, ThinkingSign } from "./thinking-sign.ts";

interface Running {
  step: Step;
  /** The room's newest entry when the step began. */
  from: number;
  controller: AbortController;
  finished: boolean;
  ended?: Promise<void>;
  /** Lets a step that ran ahead of the host's reading log what it has made. */
  release?: () => void;
}

const LONGEST_SLEEP_MS = 60_000;

/**
 * Works one room until there is nothing to do: reads the log, starts the steps that it calls for, posts
 * what they log, and looks again whenever anything changes. Resolves to the time when it is next needed.
 */
export const workRoom = (parts: Parts, job: Job): Promise<number | undefined> =>
  parts.crashGuard.watch(job.key, {
    run: (onProgress) =>
      inLanguage(ENGLISH, () => parts.rooms.hold(job.key, (held) => work(parts, job, held, onProgress))),
    setAside: () => setRoomAside(parts, job.key),
    runsAfterSetAside: true,
    closing: job.closing,
  });

async function work(
  parts: Parts,
  job: Job,
  held: HeldRoom,
  onProgress: () => void,
): Promise<number | undefined> {
  const running = new Map<string, Running>();
  let lookAgain = (): void => {};
  job.onWake(() => lookAgain());

  // Once the room may be another worker's, nothing more is logged or posted from here.
  const leaving = new AbortController();
  function leave(): void {
    leaving.abort();
    for (const run of running.values()) run.controller.abort();
    lookAgain();
  }
  job.lost?.addEventListener("abort", leave);

  const retrying = (name: string): RetryingTask =>
    new RetryingTask(
      (error) => {
        if (job.closing.aborted) return;
        parts.telemetry.log.warn({ room: job.key, reason: messageOf(error) }, `${name} is held up`);
      },
      () => lookAgain(),
    );
  const [posting, reading] = [retrying("posting"), retrying("reading the thread")];
  // Apart from posting, so that an update which has to wait holds up no turn.
  const updating = retrying("updating");
  const tasks = [posting, reading, updating];
  let readFor: string | undefined;

  function start(room: Room, step: Step): void {
    const run: Running = { step, from: room.seq, controller: new AbortController(), finished: false };
    running.set(step.key, run);
    run.ended = runStep(parts, room, step, {
      signal: run.controller.signal,
      closing: job.closing,
      released: awaitsReading(room, step) ? new Promise((resolve) => (run.release = resolve)) : undefined,
      onLogged: () => lookAgain(),
    })
      .catch(() => {}) // Only an abort gets this far, and the step is then simply not done.
      .finally(() => {
        run.finished = true;
        lookAgain();
      });
  }

  const sign = new ThinkingSign(parts);
  const watch = new ActivityWatch();
  let awaitedRevision = 0;
  let firstSeq: number | undefined;
  let timer: NodeJS.Timeout | undefined;
  try {
    for (;;) {
      const changed = new Promise<void>((resolve) => (lookAgain = resolve));
      // Before the read, so that the log which we plan from holds the result of all that is let go here.
      for (const [key, run] of running) if (run.finished) running.delete(key);
      for (const task of tasks) task.letGo();
      const wasReadFor = readFor;
      const room = await held.readRecent();
      if (!room || leaving.signal.aborted) break;
      switchLanguage(languageOfRoom(room));
      if (room.seq > (firstSeq ??= room.seq)) onProgress();
      for (const run of running.values()) {
        const isHeld = awaitsReading(room, run.step);
        // Once we are closing, nothing would release a step that is still held.
        if (isOutdated(run, room) || (isHeld && job.closing.aborted)) run.controller.abort();
        else if (!isHeld) run.release?.();
      }
      // A step that began now would send the model the words that are being erased. After a crash the lock is free.
      if (room.isHalfRevised && room.revisedAt > awaitedRevision) {
        awaitedRevision = room.revisedAt;
        await parts.store.lock(erasureLock(room.place), async () => {});
        continue;
      }

      const now = Date.now();
      const busy = [...running.values()].some(({ step }) => !step.background);
      const steps = (room.setAside ? setAsideSteps(parts, room) : plan(parts, room, busy)).filter(
        ({ key }) => !running.has(key),
      );
      const due = steps.filter(({ at = 0 }) => at <= now);
      const times = steps.map(({ at = 0 }): number | undefined => (at > now ? at : undefined));

      const catchUp = parts.catchUps.get(room.place.platform);
      const deadline = dueDeadlineOf(room, due);
      if (job.closing.aborted) times.push(due.length > 0 ? now : undefined);
      else if (!catchUp || !deadline || deadline === wasReadFor) for (const step of due) start(room, step);
      else if (deadline !== readFor)
        times.push(
          reading.attempt(() => catchUp.readThread(room.place).then(() => void (readFor = deadline))),
        );
      if (room.outbox.length > 0)
        times.push(posting.attempt(() => emptyOutbox(parts, room, job.closing, leaving.signal)));
      const { activity, changesAt } = watch.look(
        room,
        [...running.values()].map(({ step }) => step),
        now,
      );
      times.push(changesAt);
      const update = updating.running ? undefined : dueUpdate(parts, room, activity);
      if (update) times.push(updating.attempt(() => updateLivePost(parts, room, update, job.closing)));
      const working = [...running.values()].filter(
        ({ step, controller }) => !controller.signal.aborted && !awaitsReading(room, step),
      );
      const thinkers = working.flatMap(({ step, from }) => thinkersOf(room, step, from));
      sign.show(room, thinkers, posting.running !== undefined);
      const isAwaited = room.unread.length > 0 || working.some(({ step }) => !step.background);
      sign.showWorking(isAwaited ? room.place : undefined);

      const next = times.filter((at) => at !== undefined).sort((a, b) => a - b)[0];
      if (running.size === 0) letGoOfOldTalk(parts, room);
      if (running.size === 0 && tasks.every((task) => !task.running))
        return next ?? (await expireRoom(parts, room));

      clearTimeout(timer);
      if (next !== undefined && next > now)
        timer = setTimeout(() => lookAgain(), Math.min(next - now, LONGEST_SLEEP_MS));
      await (running.size > 0 ? changed : parts.crashGuard.whileWaiting(job.key, changed));
    }
  } finally {
    clearTimeout(timer);
    sign.takeDown();
    sign.showWorking(undefined);
    leave();
    // The next job must not find this one's post or write still on its way.
    await Promise.all([
      ...tasks.map((task) => task.running),
      ...[...running.values()].map(({ ended }) => ended),
    ]);
  }
  return undefined;
}

/**
 * Names the wrap-up or the deadline that has come, if one has. The thread is read before it is acted on:
 * a message that we missed belongs in the record, and a room where people talked was not idle.
 */
function dueDeadlineOf(room: Room, due: Step[]): string | undefined {
  if (room.opened.origin === "guest" || due.length === 0) return undefined;
  if (room.status === "ending") return `end:${room.ending?.seq}`;
  return due.find(({ at, background }) => at !== undefined && !background)?.key;
}

const awaitsReading = (room: Room, { promptedBy }: Step): boolean =>
  room.unread.some(({ seq }) => promptedBy?.includes(seq));

/** `stop`, the wrap-up and a new format each end what was on the reply path; a new room ends everything. */
function isOutdated({ step, from }: Running, room: Room): boolean {
  if (step.quotesTalk && from < room.revisedAt) return true;
  if (isCalledOff(room, step.promptedBy, from)) return true;
  return from < (step.background ? room.opened.seq : cutOffOf(room));
}
