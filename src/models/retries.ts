import { backOff } from "../base/back-off.ts";
import { MINUTE_MS } from "../base/time.ts";
import { askedWaitMs, mayPass, statusOf } from "./failures.ts";

const QUICK_TRIES = 3;
const LONGEST_QUICK_WAIT_MS = 30_000;
const waitMs = backOff(400);

/** A rate limit that asks for this much is a queue, and no fault. */
const LONG_WAIT_MS = 5_000;
/** Limits refill by the minute, and a new account's may let only one of a review's calls through in each. */
const PATIENCE_MS = 10 * MINUTE_MS;

interface Wait {
  ms: number;
  /** People should be told of it. */
  isLong: boolean;
}

/** Decides whether and when one call is tried again. */
export class Retries {
  #quickTries = 0;
  #patienceMs: number;

  /** Only a call that is `patient` waits out a rate limit. */
  constructor({ patient }: { patient: boolean }) {
    this.#patienceMs = patient ? PATIENCE_MS : 0;
  }

  /** The wait before the next try, or nothing if there should be none. */
  after(error: unknown): Wait | undefined {
    if (!mayPass(error)) return undefined;
    const asked = askedWaitMs(error);
    if (statusOf(error) === 429 && asked >= LONG_WAIT_MS && asked <= this.#patienceMs) {
      this.#patienceMs -= asked;
      return { ms: asked, isLong: true };
    }
    const ms = asked || waitMs(this.#quickTries) * (0.75 + Math.random() / 2);
    return this.#quickTries++ < QUICK_TRIES && ms <= LONGEST_QUICK_WAIT_MS
      ? { ms, isLong: false }
      : undefined;
  }
}
