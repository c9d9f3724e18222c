import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { messageOf } from "../base/problem.ts";
import type { Telemetry } from "../base/telemetry.ts";
import type { Database, Query } from "./database.ts";
import type { TryLock } from "./locks.ts";
import type { Queue, Worker } from "./store.ts";

/** How the queue learns that a stored wake is due, and keeps other processes off a key. */
export interface Dispatcher {
  /** `woken` is for one key; `sweep` looks for every key that is due. */
  start(queue: { woken(key: string): void; sweep(): Promise<void> }): Promise<void>;
  /** Called inside the transaction that stores a wake. */
  announce(query: Query, key: string, at: number): Promise<void>;
  claim: TryLock;
  stop(): Promise<void>;
}

interface Run {
  listeners: (() => void)[];
  wokenAgain: boolean;
  ended?: Promise<void>;
}

const backOffMs = (failures: number): number => Math.min(250 * 2 ** failures, 60_000);

/** Each wake is a row. A job deletes the rows it saw at its start, and only once it has ended. */
export class JobQueue implements Queue {
  readonly #database: Database;
  readonly #dispatcher: Dispatcher;
  readonly #log: Telemetry["log"] | undefined;
  readonly #closing = new AbortController();
  readonly #runs = new Map<string, Run>();
  readonly #failures = new Map<string, number>();
  #workerFor: (key: string) => Worker | undefined = () => undefined;

  constructor(database: Database, dispatcher: Dispatcher, log?: Telemetry["log"]) {
    this.#database = database;
    this.#dispatcher = dispatcher;
    this.#log = log;
    setMaxListeners(0, this.#closing.signal);
  }

  async wake(key: string, at = Date.now()): Promise<void> {
    await this.#database.transaction([], (query) => this.record(query, key, at));
    this.recorded(key, at);
  }

  /** The half of `wake` that joins a transaction. Call `recorded` once that has committed. */
  async record(query: Query, key: string, at: number): Promise<void> {
    await query("INSERT INTO party_wakes VALUES (?, ?, ?)", key, randomUUID(), at);
    await this.#dispatcher.announce(query, key, at);
  }

  recorded(key: string, at: number): void {
    if (at <= Date.now()) this.#woken(key);
  }

  async start(workers: Record<string, Worker>, accepts: (key: string) => boolean): Promise<void> {
    const byKind = new Map(Object.entries(workers));
    this.#workerFor = (key) => {
      const worker = byKind.get(key.split(":", 1)[0] ?? "");
      return worker && accepts(key) ? worker : undefined;
    };
    await this.#dispatcher.start({ woken: (key) => this.#woken(key), sweep: () => this.#sweep() });
  }

  async depth(): Promise<number> {
    return new Set([...(await this.#dueKeys()), ...this.#runs.keys()]).size;
  }

  async drain(graceMs: number): Promise<void> {
    this.#closing.abort();
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([
      Promise.all([...this.#runs.values()].flatMap((run) => run.ended ?? [])),
      new Promise((resolve) => (timer = setTimeout(resolve, graceMs))),
    ]);
    clearTimeout(timer);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#dispatcher.stop();
  }

  async #dueKeys(): Promise<Set<string>> {
    const rows = await this.#database.query<{ key: string }>(
      "SELECT key FROM party_wakes WHERE due <= ? ORDER BY due",
      Date.now(),
    );
    return new Set(rows.map(({ key }) => key));
  }

  async #sweep(): Promise<void> {
    for (const key of await this.#dueKeys()) {
      const run = this.#runs.get(key);
      if (run) run.wokenAgain = true;
      else this.#begin(key);
    }
  }

  #woken(key: string): void {
    const run = this.#runs.get(key);
    if (!run) return this.#begin(key);
    run.wokenAgain = true;
    // The wake is stored by now, so a listener's failure is not the waker's.
    for (const listener of run.listeners) {
      Promise.resolve()
        .then(listener)
        .catch((error: unknown) => this.#report(key, error));
    }
  }

  #begin(key: string): void {
    const worker = this.#workerFor(key);
    if (!worker || this.#closing.signal.aborted) return;
    const run: Run = { listeners: [], wokenAgain: false };
    this.#runs.set(key, run);
    run.ended = this.#runIfDue(key, worker, run).then(
      () => {
        this.#runs.delete(key);
        if (run.wokenAgain) this.#begin(key);
      },
      (error: unknown) => {
        // The store itself failed, so the wake is still there and the pause cannot be stored.
        this.#runs.delete(key);
        if (this.#closing.signal.aborted) return;
        setTimeout(() => this.#woken(key), this.#failed(key, error)).unref();
      },
    );
  }

  async #runIfDue(key: string, worker: Worker, run: Run): Promise<void> {
    const release = await this.#dispatcher.claim(`job ${key}`);
    if (!release) return;
    try {
      const wakes = await this.#database.query<{ id: string; due: number }>(
        "SELECT id, due FROM party_wakes WHERE key = ?",
        key,
      );
      const closing = this.#closing.signal;
      if (closing.aborted || !wakes.some(({ due }) => due <= Date.now())) return;
      let next: number | undefined;
      let succeeded = false;
      try {
        next = await worker({ key, closing, onWake: (listener) => void run.listeners.push(listener) });
        succeeded = true;
      } catch (error) {
        next = Date.now() + this.#failed(key, error);
      }
      run.listeners = [];
      // A job that was told to start nothing new may have left work, so its wakes stay for the next start.
      if (closing.aborted) return;
      await this.#database.transaction([], async (query) => {
        for (const { id } of wakes) await query("DELETE FROM party_wakes WHERE key = ? AND id = ?", key, id);
        if (next !== undefined) await this.record(query, key, next);
      });
      if (succeeded) this.#failures.delete(key);
      if (next !== undefined) this.recorded(key, next);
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

  #report(key: string, error: unknown): void {
    this.#log?.error({ key, reason: messageOf(error) }, "job failed");
  }
}
