import { randomUUID } from "node:crypto";
import { backOff } from "../base/back-off.ts";
import { messageOf } from "../base/problem.ts";
import type { Telemetry } from "../base/telemetry.ts";
import type { Database, Query } from "./database.ts";
import type { TryLock } from "./locks.ts";
import type { Queue, Worker } from "./store.ts";

export interface Wake {
  key: string;
  id: string;
  due: number;
}

interface QueueEvents {
  woken: (wake: Wake) => void;
  /** Looks for every key that is due. Never rejects. */
  sweep: () => Promise<void>;
  /** Other processes may now take our keys, so the running jobs must wind down. */
  claimsLost: () => void;
}

/** How the queue learns that a stored wake is due, and keeps other processes off a key. */
export interface Dispatcher {
  start(queue: QueueEvents): Promise<void>;
  /** Called once the wake is stored. Never rejects. */
  announce(wake: Wake): Promise<void>;
  claim: TryLock;
  stop(): void;
}

interface Run {
  listeners: (() => void)[];
  closing: AbortController;
  lost: AbortController;
  /** The ids of the due wakes that the job knows of. */
  known: Set<string>;
  wokenAgain: boolean;
  ended?: Promise<void>;
}

const backOffMs = backOff(250, 60_000);

/** Each wake is a row. A job deletes the rows it saw at its start, and only once it has ended. */
export class JobQueue implements Queue {
  readonly #database: Database;
  readonly #dispatcher: Dispatcher;
  readonly #log: Telemetry["log"] | undefined;
  readonly #runs = new Map<string, Run>();
  readonly #failures = new Map<string, number>();
  readonly #retries = new Map<string, NodeJS.Timeout>();
  #workerFor: ((key: string) => Worker | undefined) | undefined;
  #draining = false;

  constructor(database: Database, dispatcher: Dispatcher, log?: Telemetry["log"]) {
    this.#database = database;
    this.#dispatcher = dispatcher;
    this.#log = log;
  }

  async wake(key: string, at = Date.now()): Promise<void> {
    await this.recorded(await this.#database.transaction([], (query) => this.record(query, key, at)));
  }

  /** The half of `wake` that joins a transaction. Call `recorded` once that has committed. */
  async record(query: Query, key: string, due: number): Promise<Wake> {
    if (!Number.isFinite(due)) throw new RangeError(`Cannot wake ${key} at ${due}`);
    const id = randomUUID();
    await query("INSERT INTO party_wakes VALUES (?, ?, ?)", key, id, due);
    return { key, id, due };
  }

  async recorded(wake: Wake): Promise<void> {
    // In this order, so that a wake which falls due in between is not missed by both.
    const announced = this.#dispatcher.announce(wake);
    if (wake.due <= Date.now()) this.#woken(wake);
    await announced;
  }

  async start(workers: Record<string, Worker>, accepts: (key: string) => boolean): Promise<void> {
    const byKind = new Map(Object.entries(workers));
    this.#workerFor = (key) => {
      const worker = byKind.get(key.split(":", 1)[0] ?? "");
      return worker && accepts(key) ? worker : undefined;
    };
    await this.#dispatcher.start({
      woken: (wake) => this.#woken(wake),
      sweep: () => this.#sweep().catch((error: unknown) => this.#report(undefined, error)),
      claimsLost: () => {
        this.#windDown();
        for (const run of this.#runs.values()) run.lost.abort();
      },
    });
  }

  async depth(): Promise<number> {
    const due = (await this.#dueWakes())
      .map(({ key }) => key)
      .filter((key) => !this.#workerFor || this.#workerFor(key));
    return new Set([...due, ...this.#runs.keys()]).size;
  }

  async drain(graceMs: number): Promise<void> {
    this.#draining = true;
    this.#windDown();
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([
      Promise.all([...this.#runs.values()].flatMap((run) => run.ended ?? [])),
      new Promise((resolve) => (timer = setTimeout(resolve, graceMs))),
    ]);
    clearTimeout(timer);
  }

  close(): void {
    this.#draining = true;
    this.#windDown();
    this.#dispatcher.stop();
  }

  #windDown(): void {
    for (const run of this.#runs.values()) run.closing.abort();
  }

  #dueWakes(): Promise<Wake[]> {
    return this.#database.query(
      "SELECT key, id, due FROM party_wakes WHERE due <= ? ORDER BY due",
      Date.now(),
    );
  }

  /** Reaches running jobs too, since a process can die between storing a wake and announcing it. */
  async #sweep(): Promise<void> {
    for (const wake of await this.#dueWakes()) this.#woken(wake);
  }

  #woken({ key, id }: Wake): void {
    const run = this.#runs.get(key);
    if (!run) return this.#begin(key);
    if (run.known.has(id)) return;
    run.known.add(id);
    run.wokenAgain = true;
    // The wake is stored by now, so a listener's failure is not the waker's.
    for (const listener of run.listeners) {
      Promise.resolve()
        .then(listener)
        .catch((error: unknown) => this.#report(key, error));
    }
  }

  #begin(key: string): void {
    const worker = this.#workerFor?.(key);
    if (!worker || this.#draining) return;
    clearTimeout(this.#retries.get(key));
    this.#retries.delete(key);
    const run: Run = {
      listeners: [],
      closing: new AbortController(),
      lost: new AbortController(),
      known: new Set(),
      wokenAgain: false,
    };
    this.#runs.set(key, run);
    run.ended = this.#runIfDue(key, worker, run).then(
      () => {
        this.#runs.delete(key);
        if (run.wokenAgain) this.#begin(key);
      },
      (error: unknown) => {
        // The store itself failed, so the wake is still there and the pause cannot be stored.
        this.#runs.delete(key);
        if (this.#draining) return;
        this.#retries.set(key, setTimeout(() => this.#begin(key), this.#failed(key, error)).unref());
      },
    );
  }

  async #runIfDue(key: string, worker: Worker, run: Run): Promise<void> {
    const release = await this.#dispatcher.claim(key);
    if (!release) return;
    try {
      const wakes = await this.#database.query<{ id: string; due: number }>(
        "SELECT id, due FROM party_wakes WHERE key = ?",
        key,
      );
      const closing = run.closing.signal;
      const due = wakes.filter((wake) => wake.due <= Date.now());
      if (closing.aborted || due.length === 0) return;
      for (const { id } of due) run.known.add(id);
      let next: number | undefined;
      let succeeded = false;
      try {
        const onWake = (listener: () => void): void => void run.listeners.push(listener);
        next = await worker({ key, closing, lost: run.lost.signal, onWake });
        succeeded = true;
      } catch (error) {
        next = Date.now() + this.#failed(key, error);
      }
      run.listeners = [];
      // A job that was told to start nothing new may have left work, so its wakes stay for the next start.
      if (closing.aborted) return;
      const again = await this.#database.transaction([], async (query) => {
        for (const { id } of wakes) await query("DELETE FROM party_wakes WHERE key = ? AND id = ?", key, id);
        return next === undefined ? undefined : this.record(query, key, next);
      });
      if (succeeded) this.#failures.delete(key);
      if (again) await this.recorded(again);
    } finally {
      await release();
    }
  }

  /** Gives the pause before the next try. */
  #failed(key: string, error: unknown): number {
    const failures = this.#failures.get(key) ?? 0;
    this.#failures.set(key, failures + 1);
    this.#report(key, error);
    return backOffMs(failures);
  }

  #report(key: string | undefined, error: unknown): void {
    this.#log?.error({ key, reason: messageOf(error) }, key ? "job failed" : "could not look for due jobs");
  }
}
