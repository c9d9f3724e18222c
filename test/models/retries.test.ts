import { expect, test } from "vitest";
import { Retries } from "../../src/models/retries.ts";
import { WireError } from "../../src/models/wires/wire.ts";

function waitsFor(status: number, seconds: number, patient: boolean) {
  const error = new WireError("", { status, headers: new Headers({ "retry-after": String(seconds) }) });
  const retries = new Retries({ patient });
  const waits = [];
  for (let wait; (wait = retries.after(error));) waits.push(wait.ms / 1000);
  return waits;
}

test.each([
  [429, 60, true, 10],
  [429, 601, true, 0],
  [429, 1, true, 3],
  [429, 60, false, 0],
  [429, 20, false, 3],
  [529, 60, true, 0],
])(
  "status %i that keeps asking for %i s (patient: %s) is obeyed %i times",
  (status, seconds, patient, times) => {
    expect(waitsFor(status, seconds, patient)).toEqual(Array(times).fill(seconds));
  },
);
