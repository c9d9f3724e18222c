import { setTimeout as sleep } from "node:timers/promises";
import { Budget } from "../../base/budget.ts";
import type { Telemetry } from "../../base/telemetry.ts";
import { DAY_MS } from "../../base/time.ts";
import type { CrashNote } from "../../store/crash-note.ts";
import type { Values } from "../../store/store.ts";
import { isOftenKilled, isSuspect, type Suspicion, weighDeath } from "./blame.ts";

export interface Watched<T> {
  /** Call `gotOn` when the work has made progress that a restart keeps. */
  run(gotOn: () => void): Promise<T>;
  /** Called once the work is blamed, to tell its thread. It is called again if it throws. */
  setAside?: () => Promise<unknown>;
  /** Setting it aside takes away what it was doing, so it can be run again. */
  goesOn?: boolean;
  closing?: AbortSignal;
}

/** What is not suspected goes first: for this long, and while it lasts for up to `CALM_MS`. */
const HEAD_START_MS = 500;
/** After one crash, all the suspects have begun within this time. */
const STAGGER_MS = 5_000;
/** After another, each has this long to itself, for each crash but the first. */
const ALONE_MS = 30_000;
/** Whatever is killing a process that lives less long than this, it is not work that has yet to begin. */
const CALM_MS = 5_000;
/** A room that kills the process even while it is set aside is left alone. */
const MOST_BLAME = 3;
const KEPT_MS = { suspected: DAY_MS, blamed: 90 * DAY_MS };

/** The path stays in front, so that a channel's erasure finds it. */
const keyOf = (name: string): string => name.replace(/^(\w+):(.*)$/, "suspect:$2/$1");
const nameOf = (key: string): string => key.replace(/^suspect:(.*)\/(\w+)$/, "$2:$1");

/** Keeps work that kills the process from doing so for ever. Until `start`, it only runs the work. */
export class Suspects {
  readonly #values: Values;
  readonly #log: Telemetry["log"];
  readonly #known = new Map<string, Suspicion>();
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
      const known = await this.#values.get<Suspicion>(key);
      if (known && now - known.at < KEPT_MS[known.blamed ? "blamed" : "suspected"])
        this.#known.set(nameOf(key), known);
      else await this.#values.delete(key);
    }
    const weighed = weighDeath(note.lastDeath, this.#known, now);
    await Promise.all([...weighed].map(([name, known]) => this.#save(name, known)));
    if (note.lastDeath.ownDoing)
      this.#log.warn(
        { underWay: [...weighed.keys()] },
        "the last process crashed, so its work is resumed in turn",
      );
    note.start();
    this.#note = note;
    this.#startedAt = Date.now();
  }

  /** Runs the work called `name`: at once, or in its turn if it is a suspect, or not at all if it was set aside. */
  async watch<T>(name: string, work: Watched<T>): Promise<T | undefined> {
    if (!this.#known.has(name)) return this.#noted(name, () => work.run(() => {}));

    // Another process may have cleared it or set it aside since this one started.
    const known = await this.#values.get<Suspicion>(keyOf(name));
    if (!known) {
      this.#known.delete(name);
      return this.watch(name, work);
    }
    if (known.untold) {
      await work.setAside?.();
      this.#log.error({ work: name }, "set aside, since it keeps stopping the process");
      await this.#save(name, { ...known, untold: false });
    }
    if (known.blamed >= (work.goesOn ? MOST_BLAME : 1)) return undefined;

    // A failure to note good news must not fail the work.
    const clear = (): Promise<void> => this.#save(name, undefined).catch(() => {});
    let cleared: Promise<void> | undefined;
    const gotOn = (): void => void (known.crashes === 0 && (cleared ??= clear()));
    const run = (): Promise<T> => this.#noted(name, () => work.run(gotOn));
    const result = await (isSuspect(known) ? this.#inTurn(name, known, run, work.closing) : run());
    if (!work.closing?.aborted) await (cleared ?? clear());
    return result;
  }

  async #inTurn<T>(
    name: string,
    known: Suspicion,
    run: () => Promise<T>,
    closing?: AbortSignal,
  ): Promise<T | undefined> {
    const age = (): number => Date.now() - this.#startedAt;
    const isEarly = (): boolean =>
      age() < HEAD_START_MS || (age() < CALM_MS && (this.#running > 0 || isOftenKilled(known)));
    while (isEarly() && !closing?.aborted) await sleep(50);
    const turn = this.#turns.share(name);
    await turn.take(1);
    const turnMs = ALONE_MS * (known.crashes - 1 + Number(isOftenKilled(known)) * 2);
    const running = closing?.aborted ? Promise.resolve(undefined) : run();
    void Promise.race([
      running.catch(() => {}),
      sleep(turnMs || STAGGER_MS / this.#known.size, undefined, { ref: false }),
    ]).then(() => turn.release());
    return running;
  }

  async #noted<T>(name: string, run: () => Promise<T>): Promise<T> {
    const end = this.#note?.begin(name);
    this.#running++;
    try {
      return await run();
    } finally {
      this.#running--;
      end?.();
    }
  }

  async #save(name: string, known: Suspicion | undefined): Promise<void> {
    await (known ? this.#values.set(keyOf(name), known) : this.#values.delete(keyOf(name)));
    if (known) this.#known.set(name, known);
    else this.#known.delete(name);
  }
}
