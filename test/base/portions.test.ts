import fc from "fast-check";
import { expect, test } from "vitest";
import { portionsOf } from "../../src/base/lists.ts";

const sum = (sizes: number[]) => sizes.reduce((total, size) => total + size, 0);

test("portions keep every item in order, and each is as full as its limits allow", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(12), { maxLength: 30, size: "max" }), (sizes) => {
      const portions = [...portionsOf(sizes, (size) => size, { size: 10, items: 3 })];
      const fits = (portion: number[]) => portion.length === 1 || (sum(portion) <= 10 && portion.length <= 3);
      expect(portions.flat()).toEqual(sizes);
      expect(portions.every((portion) => portion.length > 0 && fits(portion))).toBe(true);
      expect(portions.slice(1).some(([next], at) => fits([...portions[at], next]))).toBe(false);
    }),
  );
});
