import { Problem } from "../base/problem.ts";

/** The store cannot be read or written just now, as on a full disk. The same attempt can succeed later. */
export class StoreFailure extends Problem {}

/** For work that is still under way when the process stops. */
export const storeClosed = (): StoreFailure =>
  new StoreFailure("Partyline is stopping: try again in a moment.");

/**
 * Everything that outlives a process. Values are JSON. Keys and list names are `kind:path`, where the
 * path starts with the workspace or channel that owns the data. A write is on disk when it resolves.
 */
export interface Store {
  values: Values;
  lists: Lists;
  counters: Counters;
  queue: Queue;
  transfer: Transfer;
  /** Shared by all processes, but cheap to write and not kept over a restart. */
  transient: Pick<Values, "update">;
  /** Runs `work` while no other holder of `key` does, in any process. Not re-entrant. */
  lock<T>(key: string, work: () => Promise<T>): Promise<T>;
  /** Makes a write that leaves nothing behind. Throws a `StoreFailure` that says why it cannot. */
  checkWrite(): Promise<void>;
  /**
   * Removes from the disk whatever was deleted or replaced. SQLite can keep a copy of a row that it once moved, in the
   * unused part of a page. In all but a small file, that goes later (sqlite/stale-copies.ts). `rewrite` removes it now,
   * and holds up every write while it copies the whole file.
   */
  scrub(options?: { rewrite?: boolean }): Promise<void>;
  /** Call it before the rows are erased: they are then scrubbed even if the process dies before it calls `scrub`. */
  oweScrub(): Promise<void>;
  close(): Promise<void>;
}

export interface Values {
  get<T>(key: string): Promise<T | undefined>;
  set(key: string, value: unknown): Promise<void>;
  /** Reads, changes and writes under the key's lock; `undefined` deletes. Resolves to the new value. */
  update<T>(key: string, change: (value: T | undefined) => T | undefined): Promise<T | undefined>;
  delete(key: string): Promise<void>;
  keys(prefix: string): Promise<string[]>;
}

export interface NewItem<T> {
  /** Unique in the list, so that a repeated event is refused. */
  id?: string;
  value: T;
}

export interface Item<T> extends NewItem<T> {
  seq: number;
}

/** Append-only lists whose items are numbered from 1 without gaps. */
export interface Lists {
  /**
   * Adds all the items and resolves to the first one's number, or adds none and resolves to `undefined`
   * if an id is taken. With `wake`, the job named like the list is woken in the same transaction.
   * With `mayStart: false`, a list that is empty or was dropped takes none either.
   */
  append<T>(
    list: string,
    items: NewItem<T>[],
    options?: { wake?: boolean; mayStart?: boolean },
  ): Promise<number | undefined>;
  /** Oldest first: the items in `after < seq <= upTo`, or only the `last` so many of those. */
  read<T>(list: string, range?: { after?: number; upTo?: number; last?: number }): Promise<Item<T>[]>;
  /** Every item after `after`. Once the large ones, newest first, pass `mostBytes`, they come with `field` null. */
  readWithin<T>(list: string, range: { after: number; field: string; mostBytes: number }): Promise<Item<T>[]>;
  /** For erasure. The item keeps its number and id. */
  replace(list: string, seq: number, value: unknown): Promise<void>;
  drop(list: string): Promise<void>;
  names(prefix: string): Promise<string[]>;
}

export interface Counters {
  /** Adds every amount, or none if one would pass its limit; resolves to that one's key. */
  add(changes: { key: string; amount: number; limit?: number }[]): Promise<string | undefined>;
  /** Zero for a key that was never added to. */
  read(keys: string[]): Promise<number[]>;
  drop(prefix: string): Promise<void>;
}

export interface Job {
  key: string;
  /** Calls `listener` whenever the key is woken while this job runs, from any process. */
  onWake: (listener: () => void) => void;
  /** Aborts when the process is shutting down or has lost the key: start nothing new, and finish what is under way. */
  closing: AbortSignal;
  /** Aborts when another process may have taken the key: drop what is under way too. */
  lost?: AbortSignal;
}

/** Resolves to the time at which the job wants to run again, if it does. */
export type Worker = (job: Job) => Promise<number | undefined>;

/**
 * Durable work by key (`kind:path`). One job runs per key at a time. A wake is kept until a job that
 * started after it has ended, so work outlasts a crash; a job that throws is tried again with back-off.
 */
export interface Queue {
  /** Has the key's job run at `at` (default: now), or sooner if it is already due sooner. */
  wake(key: string, at?: number): Promise<void>;
  /** Starts working, with one worker for each kind of key. Only keys that `accepts` passes are taken. */
  start(workers: Record<string, Worker>, accepts: (key: string) => boolean): Promise<void>;
  /** Jobs that are running or due. */
  depth(): Promise<number>;
  /** Starts no more jobs and waits up to `graceMs` for the running ones. */
  drain(graceMs: number): Promise<void>;
}

/** Everything at once, or with `path` the keys whose path is that or lies under it. */
export interface Transfer {
  /** JSON lines, each with its line break, of the data as it stood when reading began. */
  export(path?: string): AsyncIterable<string>;
  /**
   * Adds all of an export and resolves to its number of rows; or adds none, as when a key is taken.
   * Open the file first (`(await open(path)).createReadStream()`), since reading starts a moment later.
   */
  import(file: AsyncIterable<Uint8Array>): Promise<number>;
  /** Deletes and scrubs. Resolves to the number of keys that went. */
  erase(path?: string): Promise<number>;
}
