import { messageOf } from "../base/problem.ts";
import type { Room } from "../log/room.ts";
import type { Step } from "../steps/step.ts";
import type { Job } from "../store/store.ts";
import { retireRoom } from "./erasure.ts";
import { emptyOutbox } from "./outbox.ts";
import type { Parts } from "./parts.ts";
import { plan } from "./plan.ts";
import { runStep } from "./run-step.ts";

interface Running {
  step: Step;
  /** The room's newest entry when the step began. */
  from: number;
  controller: AbortController;
  finished: boolean;
}

const OUTAGE_RETRY_MS = 15_000;
const LONGEST_NAP_MS = 60_000;

/**
 * Works one room until there is nothing to do: reads the log, starts the steps that it calls for, posts
 * what they log, and looks again whenever anything changes. Resolves to the time when it is next needed.
 */
export async function workRoom(parts: Parts, job: Job): Promise<number | undefined> {
  const running = new Map<string, Running>();
  const outbox = { busy: false, retryAt: 0 };
  let lookAgain = (): void => {};
  job.onWake(() => lookAgain());

  function start(room: Room, step: Step): void {
    const run: Running = { step, from: room.seq, controller: new AbortController(), finished: false };
    running.set(step.key, run);
    void runStep(parts, room, step, {
      signal: run.controller.signal,
      closing: job.closing,
      onLogged: () => lookAgain(),
    })
      .catch(() => {}) // Only an abort gets this far, and the step is then simply not done.
      .finally(() => {
        run.finished = true;
        lookAgain();
      });
  }

  function post(): void {
    outbox.busy = true;
    void emptyOutbox(parts, job.key, job.closing)
      .catch((error: unknown) => {
        outbox.retryAt = Date.now() + OUTAGE_RETRY_MS;
        parts.telemetry.log.warn({ room: job.key, reason: messageOf(error) }, "posting is held up");
      })
      .finally(() => {
        outbox.busy = false;
        lookAgain();
      });
  }

  let nap: NodeJS.Timeout | undefined;
  try {
    for (;;) {
      const changed = new Promise<void>((resolve) => (lookAgain = resolve));
      // Before the read, so that the log which we plan from holds the result of every step let go here.
      for (const [key, run] of running) if (run.finished) running.delete(key);
      const wasPosting = outbox.busy;
      const room = await parts.rooms.read(job.key);
      if (!room) return undefined;
      for (const run of running.values()) if (isOutdated(run, room)) run.controller.abort();

      const now = Date.now();
      const busy = [...running.values()].some(({ step }) => !step.background);
      const steps = plan(parts, room, busy).filter(({ key }) => !running.has(key));
      if (!job.closing.aborted) for (const step of steps) if ((step.at ?? 0) <= now) start(room, step);
      if (room.outbox.length > 0 && !outbox.busy && outbox.retryAt <= now) post();

      const times = steps.filter(({ key }) => !running.has(key)).map(({ at }) => at ?? now);
      if (room.outbox.length > 0 && !outbox.busy) times.push(outbox.retryAt);
      const next = times.length > 0 ? Math.min(...times) : undefined;
      if (running.size === 0 && !outbox.busy && !wasPosting) return next ?? (await retireRoom(parts, room));

      clearTimeout(nap);
      if (next !== undefined && next > now)
        nap = setTimeout(() => lookAgain(), Math.min(next - now, LONGEST_NAP_MS));
      await changed;
    }
  } finally {
    clearTimeout(nap);
    for (const run of running.values()) run.controller.abort();
  }
}

/** `stop`, the wrap-up and a new format each end what was on the reply path; a new room ends everything. */
function isOutdated({ step, from }: Running, room: Room): boolean {
  return (
    from < (step.background ? room.opened.seq : Math.max(room.stoppedAt, room.since, room.ending?.seq ?? 0))
  );
}
