import { constants } from "node:fs";
import { copyFile, lstat, mkdir, realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Problem } from "../../base/problem.ts";
import { gitIn, isWithin, Scratch } from "../../material/repository.ts";
import { t } from "./lines.ts";

const MOST_FILES = 50_000;
const MOST_BYTES = 1_000_000_000;
/** Left out even if git tracks them. */
const SECRET_FILE = /(^|\/)\.env(\.(?!example$|sample$|template$)[^/]*)?$/;

/** For each file, a mark that changes whenever the file does. */
export type Fingerprint = Map<string, string>;

/** The plain files that git does not ignore. Links are left out, since they could lead anywhere. */
export async function repositoryFiles(root: string, except: string[] = []): Promise<string[]> {
  const real = await realpath(root).catch(() => {
    throw new Problem(t("repository.gone"));
  });
  const barred = await Promise.all(except.map((folder) => realpath(folder).catch(() => folder)));
  const listed = [...new Set((await listedByGit(real)).split("\0"))].filter(Boolean);
  if (listed.length > MOST_FILES) throw new Problem(t("repository.tooLarge"));
  const sizes = await Promise.all(
    listed.map(async (file) => {
      const path = join(real, file);
      if (SECRET_FILE.test(file) || barred.some((folder) => isWithin(folder, path))) return -1;
      const found = (await realpath(path).catch(() => "")) === path ? await lstat(path) : undefined;
      return found?.isFile() ? found.size : -1;
    }),
  );
  if (sizes.reduce((sum, size) => sum + size, 0) > MOST_BYTES) throw new Problem(t("repository.tooLarge"));
  return listed.filter((_, index) => sizes[index] !== -1).sort();
}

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
    if (error instanceof RangeError) throw new Problem(t("repository.tooLarge"));
    throw new Problem(t("repository.notListable"));
  } finally {
    await scratch.remove();
  }
}

export async function copyFiles(from: string, files: string[], to: string): Promise<void> {
  for (const folder of new Set([".", ...files.map(dirname)]))
    await mkdir(join(to, folder), { recursive: true });
  for (const file of files) {
    await copyFile(join(from, file), join(to, file), constants.COPYFILE_FICLONE).catch(
      ({ code = "" }: NodeJS.ErrnoException) => {
        throw new Problem(t("repository.notCopied", { file, code }));
      },
    );
  }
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
