import fc from "fast-check";
import { expect, test } from "vitest";
import { catalogue } from "../../src/base/catalogue.ts";

const t = catalogue("test", {
  pair: "{{first}} and then {{second}}.",
  notes_one: "{{count, number}} note",
  notes_other: "{{count, number}} notes",
  here: "Here: {{names, list}}. Ask {{names, list(type: disjunction)}}.",
});

test("counts and lists are worded by the language's rules", () => {
  expect([t("notes", { count: 1 }), t("notes", { count: 1200 })]).toEqual(["1 note", "1,200 notes"]);
  expect(t("here", { names: ["A", "B", "C"] })).toBe("Here: A, B and C. Ask A, B or C.");
});

test("a value stays text, whatever it looks like", () => {
  const text = fc.string({
    unit: fc.constantFrom("{{second}}", "{{", "}}", "$t(pair)", "$&", "$$", "<@U1>", "-", "a", "\0", "\n"),
  });
  fc.assert(
    fc.property(text, text, (first, second) => {
      expect(t("pair", { first, second })).toBe(`${first} and then ${second}.`);
    }),
  );
});

test("other words are used only if they keep the placeholders", () => {
  const values = { first: "a", second: "b" };
  expect(t.inWordsOf("en-GB", { pair: "{{second}} nach {{first}}" })("pair", values)).toBe("b nach a");
  expect(t.inWordsOf("en-GB", { pair: "nur {{first}}" })("pair", values)).toBe("a and then b.");
});
