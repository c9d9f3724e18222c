import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { handle, MESSAGES, resultOf } from "../../eval/words/measure.ts";
import { keyOf, RECORDING, type Recording, withReaders } from "../../eval/words/readers.ts";
import { createWorld } from "../scenarios/world.ts";

const world = await createWorld(["web"]);
afterAll(() => world.close());

test.skipIf(!existsSync(RECORDING))(
  "readings that a model wrote are handled as they were when it wrote them",
  async () => {
    const { answers }: Recording = JSON.parse(readFileSync(RECORDING, "utf8"));
    for (const typed of MESSAGES) {
      const { reading, done } = answers[keyOf(typed)];
      expect((await handle(typed, world.services(), async () => reading!)).done, keyOf(typed)).toBe(done);
    }
  },
);

test("readers get every request and no label, and one who always says `end` is scored as harmful", async () => {
  const folder = mkdtempSync(join(tmpdir(), "partyline-words-"));
  const first = await withReaders(folder, world.services());
  const files = "waiting" in first ? first.waiting : [];
  const texts = files.map((file) => readFileSync(file, "utf8"));
  expect(texts.join("").match(/^Read for the host\.$/gm)).toHaveLength(MESSAGES.length);
  expect(texts.join("")).not.toContain("talk.*");

  const ends = Object.fromEntries(
    Array.from({ length: 15 }, (_, at) => [at + 1, { to: "host", commands: ["end"] }]),
  );
  for (const file of files) writeFileSync(file.replace(".request.", ".answer."), JSON.stringify(ends));
  const second = await withReaders(folder, world.services());
  rmSync(folder, { recursive: true });
  const [meant, , talk, harmful] = resultOf("handled" in second ? second.handled : []).scores;
  expect([meant.count, talk.count, harmful.count, harmful.outOf]).toEqual([5, 0, 145, 150]);
});
