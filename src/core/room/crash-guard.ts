import { setTimeout as sleep } from "node:timers/promises";
import { Budget } from "../../base/budget.ts";
import type { Telemetry } from "../../base/telemetry.ts";
import { DAY_MS } from "../../base/time.ts";
import type { CrashNote } from "../../store/crash-note.ts";
import type { Values } from "../../store/store.ts";
import { isOftenKilled, isSuspect, type CrashHistory, recordDeath } from "./crash-history.ts";

export interface GuardedWork<T> {
  /** Call `onProgress` when the work has made progress that a restart keeps. */
  run(onProgress: () => void): Promise<T>;
  /** Called once the work is blamed, to tell its thread. It is called again if it throws. */
  setAside?: () => Promise<unknown>;
  /** Setting it aside takes away what it was doing, so it can be run again. */
  runsAfterSetAside?: boolean;
  /** All but a moment of it is spent as in `whileWaiting`. */
  mostlyWaits?: boolean;
  closing?: AbortSignal;
}

/** After a start, work that is not suspected of a crash runs first, for at least this long. */
const HEAD_START_MS = 500;
/** After one crash, all the suspects have begun within this time. */
const STAGGER_MS = 5_000;
/** After more crashes, each suspect runs alone for this long, times the crashes after its first. */
const ALONE_MS = 30_000;
/** Suspects wait up to this long for that work to end, so that a crash before then is not blamed on them. */
const LONGEST_HEAD_START_MS = 5_000;
/** A room that kills the process even while it is set aside is left alone. */
const MOST_TIMES_BLAMED = 3;
const KEPT_MS = { suspected: DAY_MS, blamed: 90 * DAY_MS };

/** The path stays in front, so that a channel's erasure finds it. */
const keyOf = (name: string): string => name.replace(/^(\w+):(.*)$/, "suspect:$2/$1");
const nameOf = (key: string): string => key.replace(/^suspect:(.*)\/(\w+)$/, "$2:$1");

/** Keeps work that kills the process from doing so for ever. Until `start`, it only runs the work. */
export class CrashGuard {
  readonly #values: Values;
  readonly #log: Telemetry["log"];
  readonly #histories = new Map<string, CrashHistory>();
  readonly #turns = new Budget(1);
  #note: CrashNote | undefined;
  #startedAt = 0;
  #running = 0;

  constructor(values: Values, log: Telemetry["log"]) {
    this.#values = values;
    this.#log = log;
  }

  async start(note: CrashNote): Promise<void> {
    const now = Date.now();
    for (const key of await this.#values.keys("suspect:")) {
      const history = await this.#values.get<CrashHistory>(key);
      if (history && now - history.at < KEPT_MS[history.blamed ? "blamed" : "suspected"])
        this.#histories.set(nameOf(key), history);
      else await this.#values.delete(key);
    }
    const updated = recordDeath(note.lastDeath, this.#histories, now);
    await Promise.all([...updated].map(([name, history]) => this.#save(name, history)));
    if (note.lastDeath.ownDoing)
      this.#log.warn(
        { underWay: [...updated.keys()] },
        "the last process crashed, so its work is resumed in turn",
      );
    note.start();
    this.#note = note;
    this.#startedAt = Date.now();
  }

  /** Runs the work called `name`: at once, or in its turn if it is a suspect, or not at all if it was set aside. */
  async watch<T>(name: string, work: GuardedWork<T>): Promise<T | undefined> {
    if (!this.#histories.has(name)) return this.#runNoted(name, work, () => {});

    // Another process may have cleared it or set it aside since this one started.
    const history = await this.#values.get<CrashHistory>(keyOf(name));
    if (!history) {
      this.#histories.delete(name);
      return this.watch(name, work);
    }
    if (history.unannounced) {
      await work.setAside?.();
      this.#log.error({ work: name }, "set aside, since it keeps stopping the process");
      await this.#save(name, { ...history, unannounced: false });
    }
    if (history.blamed >= (work.runsAfterSetAside ? MOST_TIMES_BLAMED : 1)) return undefined;

    // Work that ends, or makes progress with no crash to its name, is cleared. A failed write must not fail it.
    const clear = (): Promise<void> => this.#save(name, undefined).catch(() => {});
    let cleared: Promise<void> | undefined;
    const onProgress = (): void => void (history.crashes === 0 && (cleared ??= clear()));
    const run = (): Promise<T> => this.#runNoted(name, work, onProgress);
    const result = await (isSuspect(history) ? this.#runInTurn(name, history, run, work.closing) : run());
    if (!work.closing?.aborted) await (cleared ?? clear());
    return result;
  }

  /** A platform can keep work waiting through any number of restarts, so a kill meanwhile is not held against it. */
  async whileWaiting<T>(name: string, answer: Promise<T>): Promise<T> {
    this.#note?.setWaiting(name, true);
    try {
      return await answer;
    } finally {
      this.#note?.setWaiting(name, false);
    }
  }

  async #runInTurn<T>(
    name: string,
    history: CrashHistory,
    run: () => Promise<T>,
    closing?: AbortSignal,
  ): Promise<T | undefined> {
    const age = (): number => Date.now() - this.#startedAt;
    const isEarly = (): boolean =>
      age() < HEAD_START_MS ||
      (age() < LONGEST_HEAD_START_MS && (this.#running > 0 || isOftenKilled(history)));
    while (isEarly() && !closing?.aborted) await sleep(50);
    const turn = this.#turns.share(name);
    await turn.take(1);
    const turnMs = ALONE_MS * (history.crashes - 1 + Number(isOftenKilled(history)) * 2);
    const running = closing?.aborted ? Promise.resolve(undefined) : run();
    void Promise.race([
      running.catch(() => {}),
      sleep(turnMs || STAGGER_MS / this.#histories.size, undefined, { ref: false }),
    ]).then(() => turn.release());
    return running;
  }

  async #runNoted<T>(name: string, work: GuardedWork<T>, onProgress: () => void): Promise<T> {
    const end = this.#note?.begin(name);
    if (work.mostlyWaits) this.#note?.setWaiting(name, true);
    this.#running++;
    try {
      return await work.run(onProgress);
    } finally {
      this.#running--;
      end?.();
    }
  }

  async #save(name: string, history: CrashHistory | undefined): Promise<void> {
    await (history ? this.#values.set(keyOf(name), history) : this.#values.delete(keyOf(name)));
    if (history) this.#histories.set(name, history);
    else this.#histories.delete(name);
  }
}
