import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { changedFiles, fingerprintOf, repositoryFiles } from "../../src/features/audit/repository.ts";
import { repositoryTools } from "../../src/material/repository-tools.ts";
import { Scratch } from "../../src/material/repository.ts";
import { folderTree } from "../../src/material/tree.ts";
import { auditGround, writeFiles } from "../fakes/agents/agents.ts";
import { PNG } from "./samples.ts";

function project() {
  const ground = auditGround();
  onTestFinished(ground.remove);
  const { folder, repository } = ground;
  writeFiles(folder, { "elsewhere/key.txt": "a charge kept outside" });
  writeFiles(repository, {
    ".env": "A=1",
    ".env.example": "A=",
    "data/party.db": "",
    "docs/größe 1.md": "\ufeffOne\r\nTwo\r\n",
  });
  symlinkSync(join(folder, "elsewhere"), join(repository, "door"));
  symlinkSync(join(folder, "elsewhere/key.txt"), join(repository, "key"));
  return ground;
}

const KEPT = [".claude/settings.json", ".env.example", ".gitignore", "docs/größe 1.md", "pay.js"];

test("a copy leaves out ignored files, links, .env and our data, with or without git", async () => {
  const { folder, repository } = project();
  const except = [join(repository, "data")];
  expect(await repositoryFiles(repository, except)).toEqual(KEPT);

  const git = (...words: string[]) => execFileSync("git", ["-C", repository, ...words], { stdio: "ignore" });
  writeFiles(repository, { "gone.js": "", "swapped/key.txt": "" });
  git("init");
  git("add", ".");
  rmSync(join(repository, "gone.js"));
  rmSync(join(repository, "swapped"), { recursive: true });
  symlinkSync(join(folder, "elsewhere"), join(repository, "swapped"));
  git("config", "core.fsmonitor", `touch ${folder}/ran #`);
  expect(await repositoryFiles(repository, except)).toEqual(KEPT);
  expect(existsSync(join(folder, "ran"))).toBe(false);
  expect(await repositoryFiles(join(repository, "docs"))).toEqual(["größe 1.md"]);
});

test("the tools list, read and search, and cannot leave their folder", async () => {
  const { folder, repository } = project();
  writeFiles(repository, { "long.txt": "line\n".repeat(9_000), "logo.png": PNG });
  const use = (name: string, input: Record<string, unknown>) =>
    repositoryTools(folderTree(repository))
      .find((tool) => tool.name === name)!
      .run(input);

  expect(await use("list", { path: "docs" })).toBe("docs/größe 1.md");
  expect(await use("read", { path: "docs/größe 1.md" })).toBe("1 One\n2 Two\n3 ");
  expect(await use("search", { text: "CHARGE" })).toBe("pay.js:2 return charge(order.total);");
  expect(await use("read", { path: "long.txt", line: 500 })).toMatch(/^500 line\n[^]*more lines: read on/);
  await expect(use("read", { path: "logo.png" })).rejects.toThrow("not text");
  expect(await use("list", {})).not.toContain("key.txt");
  for (const path of [
    "key",
    "door",
    "door/key.txt",
    "../elsewhere/key.txt",
    join(folder, "elsewhere"),
    "..",
    "a\0b",
  ])
    for (const name of ["list", "read", "search"])
      await expect(use(name, { path, text: "a" })).rejects.toThrow("is not in the repository");
});

test("a fingerprint sees a change that keeps the size and the date", async () => {
  const { repository } = project();
  const path = join(repository, ".env");
  const { mtime, ctimeMs } = statSync(path);
  const before = await fingerprintOf(repository, [".env", "pay.js"]);
  while (statSync(path).ctimeMs === ctimeMs) writeFileSync(path, "A=2");
  utimesSync(path, mtime, mtime);
  expect(changedFiles(before, await fingerprintOf(repository, [".env", "pay.js", ".gitignore"]))).toEqual([
    ".env",
    ".gitignore",
  ]);
});

test("a copy that a killed process left goes when the next is made", async () => {
  const stale = mkdtempSync(join(tmpdir(), `partyline-audit-${spawnSync("true").pid}-`));
  const [first, second] = [await Scratch.make(), await Scratch.make()];
  expect([stale, first.folder].map(existsSync)).toEqual([false, true]);
  await Promise.all([first.remove(), second.remove()]);
  expect(existsSync(first.folder)).toBe(false);
});
