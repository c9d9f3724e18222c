import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative, resolve, sep } from "node:path";
import { Problem } from "../../base/problem.ts";
import { listOf } from "../../base/wording.ts";
import { asLabel } from "../../cast/label.ts";
import { LIMITS } from "../../material/attachments.ts";
import { fileUpload } from "../../material/file-upload.ts";
import { readableIn } from "../../material/operator-repositories.ts";
import { isWithin } from "../../material/repository.ts";
import { folderTree, pathInside } from "../../material/tree.ts";
import { type Upload, uploadOfBytes } from "../../material/upload.ts";
import { workingChanges } from "../../material/working-changes.ts";

// What a caller can have read from the disk.

export interface Project {
  /** As it was given, which is how the caller may know it. */
  folder: string;
  dataDir: string;
}

export interface Material {
  uploads: Upload[];
  /** What the caller should know of how it was gathered. */
  notes: string[];
}

const MOST_NAMED = 10;

const named = (paths: string[]): string =>
  listOf([
    ...paths.slice(0, MOST_NAMED).map((path) => asLabel(path, 200)),
    ...(paths.length > MOST_NAMED ? [`${paths.length - MOST_NAMED} more`] : []),
  ]);

/** Some clients start a server in `/` or at home, where "inside the folder" would mean every private file. */
function rootOf({ folder }: Project): string {
  const root = realpathSync(folder);
  if (pathInside(root, homedir()))
    throw new Problem(
      `No file is read, since ${folder} is not a project's folder. Have the client run \`partyline mcp FOLDER\`.`,
    );
  return root;
}

/** These files, or a `Problem` if any is one that a review could not read. */
export async function namedFiles(project: Project, given: string[] = []): Promise<Material> {
  if (given.length === 0) return { uploads: [], notes: [] };
  const root = rootOf(project);
  const wanted = given.map((typed) => {
    const whole = resolve(root, typed);
    const base = [root, project.folder].find((folder) => isWithin(folder, whole));
    return { typed, path: base && !typed.includes("\0") ? relative(base, whole).replaceAll(sep, "/") : "" };
  });
  const paths = [...new Set(wanted.map(({ path }) => path))].filter(Boolean);
  const tree = folderTree(root, async () =>
    paths.length > 0 ? readableIn(root, project.dataDir, paths) : [],
  );
  const readable = new Set(await tree.paths());
  const refused = wanted.filter(({ path }) => !readable.has(path)).map(({ typed }) => typed);
  // One answer for all causes, so that it does not tell what exists outside.
  if (refused.length > 0)
    throw new Problem(
      `Cannot attach ${named(refused)}. Name only plain files inside ${project.folder}: no folder, link or .env, and none that git ignores.`,
    );
  const uploads = paths.map(async (name) => ({ ...(await fileUpload(join(root, name), "files")), name }));
  return { uploads: await Promise.all(uploads), notes: [] };
}

export async function changedFiles(project: Project, base: string | undefined): Promise<Material> {
  const limits = { dataDir: project.dataDir, mostBytes: LIMITS.text };
  const { diff, since, leftOut } = await workingChanges(rootOf(project), base, limits);
  const withheld =
    leftOut.length > 0 ? [`Left out, as ignored, secret or no plain file: ${named(leftOut)}.`] : [];
  if (!diff)
    throw new Problem(
      [
        "There is no change to review. Give `base` to review commits since a branch or commit.",
        ...withheld,
      ].join(" "),
    );
  const scope = since ? `every change since commit ${since.slice(0, 10)}` : "what is not yet committed";
  return {
    uploads: [uploadOfBytes("changes.diff", diff)],
    notes: [`The review is of ${scope}.`, ...withheld],
  };
}
