import { expect, test } from "vitest";
import { regimeAfter, ROOMY } from "../../src/cli/small-heap.ts";

const growthAt = (sizes: number[]) => {
  let regime = ROOMY;
  return sizes.map((size) => (regime = regimeAfter(regime, size)).growingPercent);
};

test("the heap is tightened before the process reaches 250 MB, and not loosened by what that saves", () => {
  expect(growthAt([150, 210, 215, 200, 230, 215, 200, 190, 200, 170])).toEqual([
    50, 50, 20, 20, 10, 10, 10, 20, 20, 50,
  ]);
  expect(growthAt([240, 120])).toEqual([10, 50]);
});
