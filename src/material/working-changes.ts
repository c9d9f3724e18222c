import { Problem } from "../base/problem.ts";
import { asLabel } from "../cast/label.ts";
import { baseCommitOf, checkoutRoot, git, prefixOf } from "./checkout.ts";
import { barredIn } from "./operator-repositories.ts";
import { folderTree, type Tree } from "./tree.ts";

export interface WorkingChanges {
  /** As git prints it, with paths from the top of the checkout. */
  diff: string;
  /** The commit that it starts from, if that is not the newest. */
  since?: string;
  /** The changed files that may not be read. */
  leftOut: string[];
}

interface Limits {
  /** Our own data, which may be inside the folder. */
  dataDir: string;
  mostBytes: number;
}

const namesIn = (listed: string): string[] => listed.split("\0").filter(Boolean);

const commitCalled = (folder: string, name: string): Promise<string | undefined> =>
  git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`).then(
    (commit) => commit.trim(),
    () => undefined,
  );

/**
 * What has changed under a folder, new files included, since it left `base`. With no base: what is not
 * committed, or if all is, the commits that the default branch lacks. Nothing in the checkout is written or run.
 */
export async function workingChanges(
  folder: string,
  base: string | undefined,
  limits: Limits,
): Promise<WorkingChanges> {
  const root = await checkoutRoot(folder);
  if (!root) throw new Problem(`${folder} is not in a git checkout, so it has no changes to review.`);
  const [prefix, head] = await Promise.all([prefixOf(folder), commitCalled(root, "HEAD")]);
  const since = (start: string): Promise<WorkingChanges> => changesSince(start, root, prefix, limits);
  if (base !== undefined) {
    const named = await commitCalled(root, base);
    const fork = named && (await git(root, "merge-base", "HEAD", named).catch(() => "")).trim();
    if (!fork) throw new Problem(`${asLabel(base)} is no branch or commit that HEAD shares history with.`);
    return { ...(await since(fork)), since: fork === head ? undefined : fork };
  }
  // Before the first commit, everything is new.
  const uncommitted = await since(head ?? (await git(root, "hash-object", "-t", "tree", "--stdin")).trim());
  const fork = uncommitted.diff ? undefined : await baseCommitOf(root);
  return fork && fork !== head ? { ...(await since(fork)), since: fork } : uncommitted;
}

async function changesSince(
  start: string,
  root: string,
  prefix: string,
  { dataDir, mostBytes }: Limits,
): Promise<WorkingChanges> {
  const scope = `:(literal)${prefix || "."}`;
  const list = async (...flags: string[]): Promise<string[]> =>
    namesIn(await git(root, "ls-files", "-z", "--exclude-standard", ...flags, "--", scope));
  const compare = [...(await withoutFilters(root)), "diff-index", "--ignore-submodules=dirty"];
  const changed = async (...flags: string[]): Promise<string[]> =>
    namesIn(await git(root, ...compare, "-z", "--name-only", ...flags, start, "--", scope));
  const [isBarred, tracked, deleted, untracked, ignored] = await Promise.all([
    barredIn(root, dataDir),
    changed(),
    changed("--diff-filter=D"),
    list("--others"),
    list("--cached", "--ignored", `--with-tree=${start}`).then((paths) => new Set(paths)),
  ]);
  // The diff of a file that was taken out of git and is now ignored would show all that it held.
  const withheld = [...tracked.filter(isBarred), ...deleted.filter((path) => ignored.has(path))];
  const without = withheld.map((path) => `:(exclude,literal)${path}`);

  const tooLarge = new Problem(
    `The changes are over ${mostBytes / 1e6} MB, which is too much to review at once. Commit a part, or have git ignore what is generated.`,
  );
  let diff = await git(root, ...compare, "--patch", "-M", start, "--", scope, ...without).catch(
    (error: NodeJS.ErrnoException) => {
      throw error.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER" ? tooLarge : error;
    },
  );
  const added = untracked.filter((path) => !isBarred(path));
  const tree = folderTree(root, async () => added);
  const plain = new Set(await tree.paths());
  let size = Buffer.byteLength(diff);
  for (const path of plain) {
    if (size > mostBytes) break;
    const part = await newFileDiff(tree, path);
    size += Buffer.byteLength(part);
    diff += part;
  }
  if (size > mostBytes) throw tooLarge;
  return { diff, leftOut: [...new Set([...withheld, ...added.filter((path) => !plain.has(path))])] };
}

/** Git passes a working file through the program that its settings name as a filter. These flags turn each off. */
async function withoutFilters(root: string): Promise<string[]> {
  const settings = namesIn(await git(root, "config", "-z", "--name-only", "--list"));
  const filters = settings.filter((name) => name.startsWith("filter."));
  // `-c` would take the rest of such a name for the value.
  if (filters.some((name) => name.includes("=")))
    throw new Problem(
      'A filter in git\'s settings has "=" in its name, so it cannot be turned off. Rename it.',
    );
  return filters.flatMap((name) => ["-c", `${name}=`]);
}

const quoted = (path: string): string =>
  /["\\\p{Cc}]/u.test(path)
    ? `"${path.replace(/["\\]/g, "\\$&").replace(/\p{Cc}/gu, (code) => [...Buffer.from(code)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join(""))}"`
    : path;

/** Git shows a file that it does not track only if it is added, or with one process for each. */
async function newFileDiff(tree: Tree, path: string): Promise<string> {
  const [before, after] = [quoted(`a/${path}`), quoted(`b/${path}`)];
  const header = `diff --git ${before} ${after}\nnew file mode 100644\n`;
  const text = await tree.read(path, true).catch(() => undefined);
  if (text === undefined) return `${header}Binary files /dev/null and ${after} differ\n`;
  if (text === "") return `${header}index 0000000..e69de29\n`;
  const lines = text.replace(/\n$/, "").split("\n");
  return `${header}--- /dev/null\n+++ ${after}\n@@ -0,0 +1,${lines.length} @@\n+${lines.join("\n+")}\n`;
}
