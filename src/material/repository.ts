import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { mkdtemp, readdir, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { isAbsolute, join, relative, sep } from "node:path";
import { promisify } from "node:util";

const MOST_OUTPUT_BYTES = 20_000_000;

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

export async function gitIn(root: string, args: string[], input?: string): Promise<string> {
  const { PATH, HOME, XDG_CONFIG_HOME } = process.env;
  // A checkout's own settings can name a program for git to run, or a server to fetch from.
  const options = {
    env: { PATH, HOME, XDG_CONFIG_HOME, GIT_ALLOW_PROTOCOL: "" },
    maxBuffer: MOST_OUTPUT_BYTES,
  };
  const settings = ["-c", "core.fsmonitor=false"];
  const running = promisify(execFile)("git", ["-C", root, ...settings, ...args], options);
  // If git stops reading, its exit status says why.
  running.child.stdin?.on("error", () => {}).end(input);
  return (await running).stdout;
}

/** False too where there is no git or no repository. In CI the checkout is often another account's. */
export const isTrackedByGit = (folder: string, file: string): Promise<boolean> =>
  gitIn(folder, ["-c", "safe.directory=*", "ls-files", "--", `:(icase)${file}`]).then(Boolean, () => false);

/** Such a file is never read, even if git tracks it. */
export const isSecretFile = (path: string): boolean =>
  /(^|\/)\.env(\.(?!example$|sample$|template$)[^/]*)?$/.test(path);

/** The paths in a folder that git does not ignore: all, or those at or under `only`. */
export async function listedByGit(root: string, only: string[] = []): Promise<string[]> {
  const list = [
    "--literal-pathspecs",
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
    "--",
    ...only,
  ];
  const listed = await gitIn(root, list).catch(async () => {
    // With an empty repository to stand in, a plain folder's .gitignore files count too.
    const scratch = await Scratch.make();
    try {
      await gitIn(root, ["init", "--quiet", "--bare", scratch.folder]);
      return await gitIn(root, [`--git-dir=${scratch.folder}`, "--work-tree=.", ...list]);
    } finally {
      await scratch.remove();
    }
  });
  return [...new Set(listed.split("\0"))].filter(Boolean);
}

/** Everything under a folder but the folders themselves. Links are listed and never followed. */
export async function filesUnder(root: string, under = ""): Promise<string[]> {
  const entries = await readdir(join(root, under), { withFileTypes: true }).catch(() => []);
  const files = entries.map(async (entry) =>
    entry.isDirectory() ? filesUnder(root, `${under}${entry.name}/`) : under + entry.name,
  );
  return (await Promise.all(files)).flat().sort();
}

const SCRATCH = /^partyline-audit-(\d+)-/;
const REMOVAL = { recursive: true, force: true, maxRetries: 3 };

/** A private folder that goes when we exit. One left by a process that was killed goes when the next is made. */
export class Scratch {
  static readonly #open = new Set<string>();
  static {
    process.on("exit", () => Scratch.#open.forEach((folder) => rmSync(folder, REMOVAL)));
  }

  readonly folder: string;

  private constructor(folder: string) {
    this.folder = folder;
    Scratch.#open.add(folder);
  }

  static async make(): Promise<Scratch> {
    const parent = await realpath(tmpdir());
    for (const name of await readdir(parent)) {
      const owner = SCRATCH.exec(name)?.[1];
      if (owner && isGone(Number(owner))) await rm(join(parent, name), REMOVAL).catch(() => {});
    }
    return new Scratch(await mkdtemp(join(parent, `partyline-audit-${process.pid}-`)));
  }

  async remove(): Promise<void> {
    await rm(this.folder, REMOVAL).catch(() => {});
    Scratch.#open.delete(this.folder);
  }
}

function isGone(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
