import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openLab } from "../../eval/lab.ts";
import { startReaders } from "../../eval/readers.ts";
import { decisionSet, readDecisions, threadOrAnswer } from "../../eval/threads.ts";

const side = (points: number) => ({ only_here: Array(points).fill("a point"), invented: [] });

/** Its judge finds more in the thread, and yet always prefers the reply that comes first. */
function answerTo(request: string): string | object {
  const speaker = /^Speak as (\w+)\./m.exec(request)?.[1];
  if (speaker) return request.includes("These views clash") ? "PASS" : `${speaker} has a view.`;
  if (request.includes("Say where this stands")) {
    const sides = ["Level", "Splinter"].map((by) => ({ by, quote: "has a view" }));
    return { sides, undisputed: false, lines: [{ kind: "crux", ...sides[0], text: "Cost." }] };
  }
  if (request.includes("likeliest author")) return { authors: Array(4).fill("Level") };
  if (!request.includes("only_here")) return "Do it.";
  const isThreadFirst = /<reply id="a">\n<post from="Party">\n.*Where this stands/.test(request);
  return { a: side(isThreadFirst ? 4 : 1), b: side(isThreadFirst ? 1 : 2), reason: "First.", preferred: "a" };
}

test("readers answer a thread in rounds, and a judge who goes by order gives nobody the win", async () => {
  const folder = mkdtempSync(join(tmpdir(), "partyline-readers-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const decisions = readDecisions(decisionSet("tune")).slice(1, 2);
  const asked = new Set<string>();
  for (let round = 0; ; round++) {
    expect(round).toBeLessThan(30);
    const readers = await startReaders(folder, 100);
    const lab = await openLab(readers.environment, 100);
    const { scores, notes, leftOut } = await threadOrAnswer(decisions, readers).run(lab);
    await lab.close();
    readers.close();
    for (const path of readers.waiting) {
      const answer = answerTo(readFileSync(path, "utf8"));
      writeFileSync(
        path.replace(".request.", ".answer."),
        typeof answer === "string" ? answer : JSON.stringify(answer),
      );
      asked.add(path);
    }
    if (leftOut.length > 0) continue;
    expect(scores.map(({ count, outOf }) => `${count}/${outOf}`)).toEqual([
      "0/1",
      "0/1",
      "0/1",
      "0/1",
      "1/4",
    ]);
    expect(notes![0]).toContain("thread 3, plain 1, 3.00x");
    // The plain answer, four voices, the host, two who pass, and three for the judge.
    expect(asked.size).toBe(11);
    return;
  }
});
