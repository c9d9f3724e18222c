import type { z } from "zod";
import { type Person, whoIs } from "../../base/place.ts";
import type { Result, Setup, Signal, StoredValue, WithoutValue } from "./entry.ts";

// What a format logs is declared with a schema, and written and read through that declaration alone.
// A schema only checks: what is read is the stored value itself, so it must not transform or fill in.

type WithResults = { results: ReadonlyMap<string, WithoutValue<Result>> };
type SignalWith<T> = WithoutValue<Signal> & { value: T };

const valueIn = (entry: object): unknown => (entry as { value?: unknown }).value;

const checked = new WeakSet<object>();

/** Each entry is checked once. A mismatch is a stored shape that changed without an upgrade. */
function check<T>(entry: WithoutValue<Result> | WithoutValue<Signal>, schema: z.ZodType<T>): T {
  if (!checked.has(entry)) {
    const { error } = schema.safeParse(valueIn(entry));
    const where = error?.issues.map(({ path, code }) => `${path.join(".")} (${code})`).join(", ");
    if (error)
      throw new Error(
        `Stored ${entry.type === "result" ? entry.key : entry.name} does not fit its schema: ${where}`,
      );
    checked.add(entry);
  }
  return valueIn(entry) as T;
}

export interface DeclaredResult<T> {
  key: string;
  /** Nothing if it has not been logged, its step failed, or its sources were erased. */
  read: (room: WithResults) => T | undefined;
  /** The entry itself, for when and how its step ended. */
  logged: (room: WithResults) => WithoutValue<Result> | undefined;
  /** For a step that logs this result beside its own. */
  entry: (value: T, more?: Omit<Result, "type" | "key" | "value">) => Result;
}

/** For a result whose key varies, declare it in a function of that which varies, with one schema for all. */
export function declareResult<T>(key: string, schema: z.ZodType<T>): DeclaredResult<T> {
  return {
    key,
    read(room) {
      const entry = room.results.get(key);
      return entry && valueIn(entry) !== undefined ? check(entry, schema) : undefined;
    },
    logged: (room) => room.results.get(key),
    entry: (value, more) => ({ type: "result", key, value: value as StoredValue, ...more }),
  };
}

export interface DeclaredSignal<T> {
  name: string;
  /** Those since the present format started, oldest first. */
  all: (room: { signals: WithoutValue<Signal>[] }) => SignalWith<T>[];
  is: (signal: WithoutValue<Signal>) => signal is SignalWith<T>;
  entry: (by: Person | undefined, ...value: undefined extends T ? [value?: T] : [value: T]) => Signal;
}

/** One that carries no value has the schema `z.undefined()`. */
export function declareSignal<T>(name: string, schema: z.ZodType<T>): DeclaredSignal<T> {
  function is(signal: WithoutValue<Signal>): signal is SignalWith<T> {
    if (signal.name === name) check(signal, schema);
    return signal.name === name;
  }
  return {
    name,
    is,
    all: ({ signals }) => signals.filter(is),
    entry: (by, ...[value]) => ({ type: "signal", name, value: value as StoredValue, by: by && whoIs(by) }),
  };
}

/** Reads `setup.given`. Its fields must be optional, since a party file can start a format without its verb. */
export const declareGiven =
  <T extends object>(schema: z.ZodType<T>) =>
  ({ setup }: { setup: Setup }): T =>
    schema.parse(setup.given ?? {});
