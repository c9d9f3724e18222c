import { execFile } from "node:child_process";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { Problem } from "../../src/base/problem.ts";
import list from "./list.json" with { type: "json" };

export type Regression = (typeof list.regressions)[number];
export const REGRESSIONS: Regression[] = list.regressions;

/** The commit that brought a bug, as its author had it before review: on a branch, one commit past `main`. */
export interface Checkout {
  folder: string;
  diff: string;
  /** The later fix, with its message. For the judge alone. */
  fix: string;
}

async function git(cwd: string, ...words: string[]): Promise<string> {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null" };
  return (await promisify(execFile)("git", words, { cwd, env, maxBuffer: 50_000_000 })).stdout;
}

export async function requireClones(clones: string, regressions: Regression[]): Promise<void> {
  for (const { repository, fix } of regressions) {
    const clone = join(clones, repository);
    await git(clone, "cat-file", "-e", fix).catch(() => {
      throw new Problem(
        `${clone} is no clone with commit ${fix}. Run: git clone --bare https://github.com/${repository} ${clone}`,
      );
    });
  }
}

export async function withCheckout<T>(
  clones: string,
  { repository, commit, fix }: Regression,
  work: (checkout: Checkout) => Promise<T>,
): Promise<T> {
  const clone = await realpath(join(clones, repository));
  const scratch = await realpath(await mkdtemp(join(tmpdir(), "partyline-eval-")));
  const folder = join(scratch, basename(repository));
  try {
    await git(
      scratch,
      "clone",
      "-q",
      "--shared",
      "--no-checkout",
      "--single-branch",
      "--no-tags",
      clone,
      folder,
    );
    await git(folder, "checkout", "-qB", "change", commit);
    await git(folder, "remote", "remove", "origin");
    await git(folder, "branch", "-f", "main", `${commit}^`);
    const diff = await git(folder, "diff", "main...");
    return await work({ folder, diff, fix: await git(clone, "show", "--format=%B", fix) });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
