import { afterEach, vi } from "vitest";

/** Sets the date for the rest of the test. Timers stay real. */
export function setClock(time: string | number) {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(time) });
}

export const restoreClockAfterEach = () => afterEach(() => void vi.useRealTimers());

export const iso = (at: number) => new Date(at).toISOString().slice(0, 16);
