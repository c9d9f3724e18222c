import { expect, test } from "vitest";
import { SHORT, soak } from "../soak/soak.ts";

test("a short fault run keeps every promise", { timeout: 1000 * (SHORT.mostSeconds + 30) }, async () => {
  const { broken, tally } = await soak(SHORT);
  expect(broken).toEqual({});
  expect(tally).toMatchObject({
    "kill -9": SHORT.kills,
    outages: 1,
    "schedules checked": 2,
    "edits and deletions after End": 3,
    "oversized messages checked": 1,
  });
  for (const checked of ["turns checked", "messages, edits and deletions checked", "prompts with a marker"])
    expect(tally[checked]).toBeGreaterThan(SHORT.rooms);
});
