import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openLab } from "../../eval/lab.ts";
import { startReaders } from "../../eval/readers.ts";
import { realRegressions } from "../../eval/regressions/measure.ts";
import { folderFor } from "../cli/command.ts";

/** A clone in which one commit breaks a caller in another file, and the next mends it. */
function history(clones: string) {
  const cwd = join(clones, "acme/shop");
  mkdirSync(cwd, { recursive: true });
  const git = (...words: string[]) =>
    execFileSync("git", ["-c", "user.name=Sam", "-c", "user.email=sam@example.com", ...words], {
      cwd,
      env: { PATH: process.env.PATH },
      encoding: "utf8",
    }).trim();
  git("init", "-qb", "main");
  writeFileSync(join(cwd, "cart.js"), "// The caller.\nshow(cost.toFixed(2));\n");
  const [, commit, fix] = ["1", "String(1)", "Number(1)"].map((value) => {
    writeFileSync(join(cwd, "price.js"), `export default ${value};\n`);
    git("add", ".");
    git("commit", "-qm", "Change");
    return git("rev-parse", "HEAD");
  });
  const evidence = { file: "cart.js", line: 2, within: "another file" };
  return { repository: "acme/shop", commit, fix, label: "A text has no toFixed.", evidence };
}

function replyTo(request: string) {
  const finding = (claim: string) => ({
    file: "price.js",
    line: 1,
    quote: "export default String(1);",
    severity: "low",
    claim,
    fix: "Undo it.",
  });
  if (request.includes("Speak as"))
    return {
      findings: request.includes("Speak as Vex") ? [finding("Callers break.")] : [],
      rulings: [],
      say: "Done.",
    };
  if (!request.includes("<claim")) return { findings: [finding("It is slow."), finding("It is slow, too.")] };
  if (!request.includes("[result of")) return { tool_calls: [{ name: "read", input: { path: "cart.js" } }] };
  expect(request).toContain("2 show(cost");
  expect(request).not.toMatch(/Vex|crew/);
  const labels = [...request.matchAll(/<claim id="(\d)".*\n(\w+)/g)].map(([, id, point]) => {
    const isTheRegression = point === "Callers";
    return { id: Number(id), reason: "", truth: `${isTheRegression}`, isTheRegression, point };
  });
  return { labels };
}

test("readers answer in rounds, tool calls included, and a blind judge scores both sides", async (context) => {
  const [clones, folder] = [folderFor(context), folderFor(context)];
  const regression = history(clones);
  for (let round = 1; ; round++) {
    const readers = await startReaders(folder, 50);
    const lab = await openLab(readers.environment, 100);
    const { scores, leftOut } = await realRegressions(clones, readers, [regression]).run(lab);
    await lab.close();
    readers.close();
    expect([leftOut.length > 0, round < 20]).toEqual([readers.waiting.size > 0, true]);
    for (const path of readers.waiting) {
      const request = readFileSync(path, "utf8");
      expect(request.includes(regression.label)).toBe(request.includes("<claim"));
      writeFileSync(path.replace(".request.", ".answer."), JSON.stringify(replyTo(request)));
    }
    if (readers.waiting.size > 0) continue;
    // Only the judge read the caller, and that counts for neither side.
    expect(scores.map(({ count, outOf }) => `${count}/${outOf}`).join(" ")).toBe(
      "0/1 0/1 0/1 0/1 0/0 0/1 1/1 2/2 1/2",
    );
    return;
  }
});
