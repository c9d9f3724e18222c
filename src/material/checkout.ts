import { gitIn, isSecretFile } from "./repository.ts";
import { folderTree, notInTree, onDemand, type Tree } from "./tree.ts";

const DEFAULT_BRANCHES = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

/** In CI the checkout is often another account's. None of these commands runs anything of it. */
export const git = (folder: string, ...args: string[]): Promise<string> =>
  gitIn(folder, ["-c", "safe.directory=*", ...args]);

/** The top of the git checkout that holds this folder, if one does. */
export const checkoutRoot = (folder: string): Promise<string | undefined> =>
  git(folder, "rev-parse", "--show-toplevel").then(
    (top) => top.replace(/\n$/, "") || undefined,
    () => undefined,
  );

/** The way from the top of its checkout to a folder, with a closing slash; empty at the top. */
export const prefixOf = async (folder: string): Promise<string> =>
  (await git(folder, "rev-parse", "--show-prefix")).replace(/\n$/, "");

/** The commit where the checkout left the default branch. */
export async function baseCommitOf(folder: string): Promise<string | undefined> {
  for (const branch of DEFAULT_BRANCHES) {
    const found = await git(folder, "rev-parse", "--verify", "--quiet", branch).catch(() => undefined);
    if (found)
      return git(folder, "merge-base", "HEAD", found.trim()).then(
        (commit) => commit.trim(),
        () => undefined,
      );
  }
  return undefined;
}

/** The id of each plain file's content at a commit, by path. */
export async function blobsAt(folder: string, commit: string): Promise<Map<string, string>> {
  const listed = await git(folder, "ls-tree", "-r", "-z", "--full-tree", commit);
  const rows = listed.matchAll(/(?:^|\0)100\d+ blob (\w+)\t([^\0]*)/g);
  return new Map([...rows].map(([, blob = "", path = ""]) => [path, blob]));
}

export const readBlob = (folder: string, blob: string): Promise<string> =>
  git(folder, "cat-file", "blob", blob);

export function commitTree(folder: string, commit: string): Tree {
  const blobs = onDemand(() => blobsAt(folder, commit));
  return {
    paths: async () => [...(await blobs()).keys()].sort(),
    async read(path) {
      const blob = (await blobs()).get(path);
      if (!blob) throw notInTree(path);
      return readBlob(folder, blob);
    },
  };
}

/** What git tracks, and those of `changed` that it neither tracks nor ignores. */
export const checkoutTree = (root: string, changed: string[]): Tree =>
  folderTree(root, async () => {
    const [tracked, others] = await Promise.all([
      git(root, "ls-files", "-z", "--cached"),
      git(root, "ls-files", "-z", "--others", "--exclude-standard"),
    ]);
    const wanted = new Set(changed);
    const paths = [...tracked.split("\0"), ...others.split("\0").filter((path) => wanted.has(path))];
    return paths.filter((path) => path && !isSecretFile(path));
  });
