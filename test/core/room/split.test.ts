import fc from "fast-check";
import { expect, test } from "vitest";
import { fenceAfter } from "../../../src/base/fences.ts";
import { splitPost } from "../../../src/core/room/split.ts";

const words = fc
  .array(
    fc.oneof(fc.lorem({ maxCount: 8 }), fc.constantFrom("👩‍💻", "李婶".repeat(90), "a&b<c", "x".repeat(500))),
    { minLength: 1, maxLength: 6 },
  )
  .map((all) => all.join(" "));
const code = fc
  .tuple(fc.constantFrom("```", "~~~", "````"), fc.array(words, { minLength: 1, maxLength: 20 }))
  .map(([fence, lines]) => [`${fence}ts`, ...lines, fence].join("\n"));
const markdown = fc
  .array(fc.oneof(words, code), { minLength: 1, maxLength: 8 })
  .map((blocks) => blocks.join("\n\n"));
const content = (text: string) => text.replace(/^(`{3,}|~{3,})(ts)?$/gm, "").replace(/\s/g, "");

test("every part fits, closes its fence and splits no character, and nothing is lost", () => {
  fc.assert(
    fc.property(markdown, fc.integer({ min: 200, max: 2000 }), (text, limit) => {
      const fits = (part: string) => part.replaceAll("&", "&amp;").length <= limit;
      const parts = splitPost(text, fits);
      for (const part of parts) {
        expect(fits(part)).toBe(true);
        expect(part.split("\n").reduce(fenceAfter, undefined)).toBeUndefined();
        expect(part).not.toMatch(/\p{Cs}/u);
      }
      expect(content(parts.join("\n"))).toBe(content(text));
    }),
  );
});

test("a post is cut between paragraphs, and one that fits is left alone", () => {
  const [a, b] = ["a ".repeat(70).trim(), "b ".repeat(70).trim()];
  expect(splitPost(`${a}\n\n${b}`, (text) => text.length <= 250)).toEqual([a, b]);
  expect(splitPost(`${a}\n\n${b}`, () => true)).toEqual([`${a}\n\n${b}`]);
});
