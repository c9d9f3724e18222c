import { mkdir, writeFile } from "node:fs/promises";
import { devNull } from "node:os";
import { dirname, join, posix } from "node:path";
import { baseCommitOf, blobsAt, readBlob } from "./checkout.ts";
import type { CodeFile } from "./diff.ts";
import { gitIn, isWithin, Scratch } from "./repository.ts";

// Which files a repository marked `linguist-generated` before a change. When in doubt none are, so all are reviewed.

const ATTRIBUTES = ".gitattributes";
const MOST_ATTRIBUTE_FILES = 20;

/** A repository as it was before the change. */
export interface Base {
  /** The id of each file's content, by path. */
  blobs: Map<string, string>;
  read(blob: string): Promise<string>;
}

const isAttributes = (path: string): boolean => posix.basename(path) === ATTRIBUTES;

export async function generatedAt(base: Base, files: CodeFile[]): Promise<string[]> {
  const paths = [...new Set(files.flatMap(({ path, from }) => (from ? [path, from] : path)))];
  const applying = [...base.blobs].filter(
    ([name]) =>
      isAttributes(name) && paths.some((path) => path.startsWith(name.slice(0, -ATTRIBUTES.length))),
  );
  if (applying.length === 0 || applying.length > MOST_ATTRIBUTE_FILES) return [];
  const scratch = await Scratch.make();
  const [repository, tree] = [join(scratch.folder, "git"), join(scratch.folder, "tree")];
  try {
    for (const [name, blob] of applying) {
      const path = join(tree, name);
      if (!isWithin(tree, path)) return [];
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, await base.read(blob));
    }
    await gitIn(tree, ["init", "--quiet", "--bare", "--template=", repository]);
    const settings = [`--git-dir=${repository}`, "--work-tree=.", "-c", `core.attributesFile=${devNull}`];
    const question = ["check-attr", "-z", "--stdin", "linguist-generated"];
    const answer = (await gitIn(tree, [...settings, ...question], `${paths.join("\0")}\0`)).split("\0");
    // Three fields for each path: itself, the attribute and its value.
    return answer.filter((_, at) => at % 3 === 0 && ["set", "true"].includes(answer[at + 2] ?? ""));
  } catch {
    return [];
  } finally {
    await scratch.remove();
  }
}

/** For a git diff made in `folder`. The base is where the checkout left the default branch. */
export async function generatedInCheckout(folder: string, files: CodeFile[]): Promise<string[]> {
  const fromGit = files.filter(({ oldBlob, from }) => oldBlob ?? from);
  const base = fromGit.length > 0 ? await baseCommitOf(folder) : undefined;
  const blobs = base && (await blobsAt(folder, base).catch(() => undefined));
  if (!blobs) return [];
  // A diff of commits on the default branch starts further back, and says what it changed these files from.
  for (const { path, from = path, oldBlob } of files.toReversed()) {
    if (!isAttributes(path) && !isAttributes(from)) continue;
    if (!oldBlob || from !== path) return [];
    if (/^0+$/.test(oldBlob)) blobs.delete(path);
    else blobs.set(path, oldBlob);
  }
  return generatedAt({ blobs, read: (blob) => readBlob(folder, blob) }, fromGit);
}
