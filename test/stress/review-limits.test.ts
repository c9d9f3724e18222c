import { describe, test } from "vitest";
import { review } from "../cli/review.ts";

const newFile = (path: string, count: number, line: string) =>
  `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,${count} @@\n${`+${line}\n`.repeat(count)}`;
const newFiles = (files: number, count: number, line: string) =>
  Array.from({ length: files }, (_, at) => newFile(`src/${at}.ts`, count, line)).join("");

describe("within a 256 MB heap", () => {
  test("a diff of 48,000 lines and nearly 2 MB is reviewed", async (context) => {
    const { exitCode, coverage } = await review(context, newFiles(48, 1_000, "run(a);".padEnd(39, "/")));
    context.expect([exitCode, coverage.read.length]).toEqual([0, 48]);
  });

  test.for([
    [30, 0, /^$/],
    [31, 1, /more code than 30 prompts hold/],
  ] as const)("%i parts exit %i", async ([parts, status, said], context) => {
    // Each file fills just over half a part, so no two share one.
    const { exitCode, stderr, coverage } = await review(context, newFiles(parts, 1, "x".repeat(61_000)));
    context.expect([exitCode, coverage?.parts]).toEqual([status, status === 0 ? parts : undefined]);
    context.expect(stderr).toMatch(said);
  });

  test.for([
    [200_000, 0, /^$/],
    [200_001, 1, /more code than 200,000 lines/],
  ] as const)("%i lines exit %i", async ([lines, status, said], context) => {
    const { exitCode, stderr } = await review(context, newFile("a.ts", lines - 3, "x"));
    context.expect([exitCode, stderr]).toEqual([status, context.expect.stringMatching(said)]);
  });
});
