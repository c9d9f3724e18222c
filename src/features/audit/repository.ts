import { constants } from "node:fs";
import { copyFile, lstat, mkdir, realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Problem } from "../../base/problem.ts";
import { isSecretFile, isWithin, listedByGit } from "../../material/repository.ts";
import { t } from "./lines.ts";

const MOST_FILES = 50_000;
const MOST_BYTES = 1_000_000_000;

/** For each file, a mark that changes whenever the file does. */
export type Fingerprint = Map<string, string>;

/** The plain files that git does not ignore. Links are left out, since they could lead anywhere. */
export async function repositoryFiles(root: string, except: string[] = []): Promise<string[]> {
  const real = await realpath(root).catch(() => {
    throw new Problem(t("repository.gone"));
  });
  const barred = await Promise.all(except.map((folder) => realpath(folder).catch(() => folder)));
  const listed = await listedByGit(real).catch((error: unknown) => {
    throw new Problem(t(error instanceof RangeError ? "repository.tooLarge" : "repository.notListable"));
  });
  if (listed.length > MOST_FILES) throw new Problem(t("repository.tooLarge"));
  const sizes = await Promise.all(
    listed.map(async (file) => {
      const path = join(real, file);
      if (isSecretFile(file) || barred.some((folder) => isWithin(folder, path))) return -1;
      const found = (await realpath(path).catch(() => "")) === path ? await lstat(path) : undefined;
      return found?.isFile() ? found.size : -1;
    }),
  );
  if (sizes.reduce((sum, size) => sum + size, 0) > MOST_BYTES) throw new Problem(t("repository.tooLarge"));
  return listed.filter((_, index) => sizes[index] !== -1).sort();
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
