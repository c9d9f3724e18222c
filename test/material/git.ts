import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { notInTree, type Tree } from "../../src/material/tree.ts";

type Files = Record<string, string | Uint8Array>;

/** What real git prints for a commit that turns `before` into `after`, once for each command. */
export function gitOutputs(before: Files, after: Files, commands: string[][], message = "Change") {
  const cwd = mkdtempSync(join(tmpdir(), "partyline-git-"));
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...words: string[]) =>
    execFileSync("git", ["-c", "user.name=Sam", "-c", "user.email=sam@example.com", ...words], {
      cwd,
      env,
      encoding: "utf8",
      maxBuffer: 2 ** 26,
    });
  const commit = (files: Files, text: string) => {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), content);
    }
    git("add", ".");
    git("commit", "--allow-empty", "-qm", text);
  };
  try {
    git("init", "-q");
    commit(before, "Start");
    for (const path of Object.keys(before)) rmSync(join(cwd, path));
    commit(after, message);
    return commands.map((words) => git(...words));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export const gitDiff = (before: Files, after: Files) => gitOutputs(before, after, [["diff", "HEAD^"]])[0]!;

/** One file's diff as GitHub's API gives it: the hunks alone. */
export const patchOf = (diff: string) => diff.slice(diff.indexOf("@@")).replace(/\n$/, "");

/** These files as a tree. */
export const treeOf = (files: Record<string, string>): Tree => ({
  paths: async () => Object.keys(files).sort(),
  read: async (path) => files[path] ?? Promise.reject(notInTree(path)),
});
