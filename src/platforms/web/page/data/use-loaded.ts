import { useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../../../../base/problem.ts";
import type { ChatEvent } from "../../wire.ts";
import { events } from "./live.ts";
import { ask } from "./server.ts";

export interface Loaded<T> {
  value?: T;
  /** Why there is no value. */
  problem?: string;
}

interface Following<T> {
  /** Whether the event makes the value out of date. */
  reloadOn?: (event: ChatEvent) => boolean;
  /** Works the event into the value. It may be given an event that the value already holds. */
  apply?: (value: T, event: ChatEvent) => T;
}

/** What the server has at `path`, kept up to date, and loaded afresh after a lost connection. */
export function useLoaded<T>(path: string, { reloadOn, apply }: Following<T> = {}): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  useLayoutEffect(() => {
    /** The events since the newest request went out, while it has no answer. */
    let missed: ChatEvent[] | undefined;

    async function load(): Promise<void> {
      const mine: ChatEvent[] = (missed = []);
      const result = await ask<T>("GET", path).then(
        (value): Loaded<T> => ({ value: apply ? mine.reduce(apply, value) : value }),
        (error: unknown): Loaded<T> => ({ problem: messageOf(error) }),
      );
      if (missed !== mine) return;
      missed = undefined;
      setLoaded((before) => ({ value: before.value, ...result }));
    }

    void load();
    const stop = events.watch((event) => {
      if (event.type === "draft") return;
      if (event.type === "hello" || reloadOn?.(event)) return void load();
      if (event.type === "working" || event.type === "thinking") return;
      missed?.push(event);
      if (apply) setLoaded((before) => (before.value ? { value: apply(before.value, event) } : before));
    });
    return () => {
      stop();
      missed = undefined;
    };
  }, [path]);
  return loaded;
}
