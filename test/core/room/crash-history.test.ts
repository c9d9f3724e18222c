import fc from "fast-check";
import { expect, test } from "vitest";
import { type CrashHistory, recordDeath } from "../../../src/core/room/crash-history.ts";

/** The work that is blamed at each of these deaths. */
function blamedAt(deaths: string[][], ownDoing: boolean) {
  const known = new Map<string, CrashHistory>();
  return deaths.map((underWay) => {
    const updated = [...recordDeath({ ownDoing, underWay }, known, 0)];
    for (const [name, history] of updated) known.set(name, { ...history, unannounced: false });
    return updated.flatMap(([name, { unannounced }]) => (unannounced ? name : [])).join();
  });
}

test("work is blamed for a second crash that it had to itself, and otherwise needs more", () => {
  expect(blamedAt([["a", "b"], ["a"]], true)).toEqual(["", "a"]);
  expect(blamedAt([["a"], ["a", "b"], ["a", "c"]], true)).toEqual(["", "", "a"]);
  expect(blamedAt(Array(5).fill(["a", "b"]), true)).toEqual(["", "", "", "", "b"]);
});

test("deaths that look like kill -9 are blamed on lone work at the eighth, and on nothing before", () => {
  expect(blamedAt(Array(8).fill(["a"]), false).indexOf("a")).toBe(7);
  expect(blamedAt(Array(50).fill(["a", "b"]), false).join("")).toBe("");
  fc.assert(
    fc.property(fc.array(fc.subarray(["a", "b", "c"]), { maxLength: 7 }), (deaths) => {
      expect(blamedAt(deaths, false).join("")).toBe("");
    }),
  );
});
