import { execFile } from "node:child_process";
import { constants, rmSync } from "node:fs";
import { copyFile, lstat, mkdir, mkdtemp, readdir, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { promisify } from "node:util";
import { Problem } from "../base/problem.ts";

const MOST_FILES = 50_000;
const MOST_BYTES = 1_000_000_000;
const TOO_LARGE =
  "The repository has more than 50,000 files or 1 GB that git does not ignore. Audit a folder inside it.";
/** Left out even if git tracks them. */
const SECRET_FILE = /(^|\/)\.env(\.(?!example$|sample$|template$)[^/]*)?$/;

/** For each file, a mark that changes whenever the file does. */
export type Fingerprint = Map<string, string>;

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** The plain files that git does not ignore. Links are left out, since they could lead anywhere. */
export async function repositoryFiles(root: string, except: string[] = []): Promise<string[]> {
  const real = await realpath(root).catch(() => {
    throw new Problem("The repository's folder is not there. Check --cwd or PARTY_AUDIT_REPOS.");
  });
  const barred = await Promise.all(except.map((folder) => realpath(folder).catch(() => folder)));
  const listed = [...new Set((await listedByGit(real)).split("\0"))].filter(Boolean);
  if (listed.length > MOST_FILES) throw new Problem(TOO_LARGE);
  const sizes = await Promise.all(
    listed.map(async (file) => {
      const path = join(real, file);
      if (SECRET_FILE.test(file) || barred.some((folder) => isWithin(folder, path))) return -1;
      const found = (await realpath(path).catch(() => "")) === path ? await lstat(path) : undefined;
      return found?.isFile() ? found.size : -1;
    }),
  );
  if (sizes.reduce((sum, size) => sum + size, 0) > MOST_BYTES) throw new Problem(TOO_LARGE);
  return listed.filter((_, index) => sizes[index] !== -1).sort();
}

export async function gitIn(root: string, args: string[], input?: string): Promise<string> {
  const { PATH, HOME, XDG_CONFIG_HOME } = process.env;
  // A checkout's own settings can name a program for git to run, or a server to fetch from.
  const options = {
    env: { PATH, HOME, XDG_CONFIG_HOME, GIT_ALLOW_PROTOCOL: "" },
    maxBuffer: MOST_FILES * 400,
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

async function listedByGit(root: string): Promise<string> {
  const git = (...args: string[]): Promise<string> => gitIn(root, args);
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const scratch = await Scratch.make();
  try {
    return await git(...list).catch(async () => {
      // With an empty repository to stand in, a plain folder's .gitignore files count too.
      await git("init", "--quiet", "--bare", scratch.folder);
      return git(`--git-dir=${scratch.folder}`, "--work-tree=.", ...list);
    });
  } catch (error) {
    if (error instanceof RangeError) throw new Problem(TOO_LARGE);
    throw new Problem(
      "The repository's files cannot be listed. Install git, and check that the folder can be read.",
    );
  } finally {
    await scratch.remove();
  }
}

export async function copyFiles(from: string, files: string[], to: string): Promise<void> {
  for (const folder of new Set([".", ...files.map(dirname)]))
    await mkdir(join(to, folder), { recursive: true });
  for (const file of files) {
    await copyFile(join(from, file), join(to, file), constants.COPYFILE_FICLONE).catch(
      ({ code }: NodeJS.ErrnoException) => {
        throw new Problem(
          `${file} cannot be copied (${code}). Check its permissions and the free space for temporary files.`,
        );
      },
    );
  }
}

/** Everything under a folder but the folders themselves. Links are listed and never followed. */
export async function filesUnder(root: string, under = ""): Promise<string[]> {
  const entries = await readdir(join(root, under), { withFileTypes: true }).catch(() => []);
  const files = entries.map(async (entry) =>
    entry.isDirectory() ? filesUnder(root, `${under}${entry.name}/`) : under + entry.name,
  );
  return (await Promise.all(files)).flat().sort();
}

/** Goes by the time of the last change to each file, which unlike that of the last write cannot be set back. */
export async function fingerprintOf(root: string, files: string[]): Promise<Fingerprint> {
  const marks = files.map(async (file): Promise<[string, string]> => {
    const found = await lstat(join(root, file), { bigint: true }).catch(() => undefined);
    return [file, `${found?.size}/${found?.ctimeNs}`];
  });
  return new Map(await Promise.all(marks));
}

export const changedFiles = (before: Fingerprint, after: Fingerprint): string[] =>
  [...new Set([...before.keys(), ...after.keys()])].filter((file) => before.get(file) !== after.get(file));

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
