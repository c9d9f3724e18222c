import { realpath } from "node:fs/promises";
import { basename, delimiter, join } from "node:path";
import { pathFrom, storeSettings } from "../base/common-settings.ts";
import type { Environment } from "../base/environment.ts";
import { Problem } from "../base/problem.ts";
import { isSecretFile, isWithin, listedByGit } from "./repository.ts";
import { folderTree, type Tree } from "./tree.ts";

/** A folder that the operator lets chat read. */
export interface Repository {
  name: string;
  path: string;
  /** Its files as they are now: none that git ignores, no `.env`, and none of our own data. */
  tree(): Tree;
}

export function operatorRepositories(environment: Environment): Repository[] {
  const entries =
    environment
      .text("PARTY_AUDIT_REPOS")
      ?.split(delimiter)
      .filter((entry) => entry.trim()) ?? [];
  const repositories = entries.map((entry): Repository => {
    const [, name, written = ""] = /^(?:([\w.-]+)=)?(.*)$/s.exec(entry.trim()) ?? [];
    const path = pathFrom(environment, written);
    const tree = (): Tree => folderTree(path, (root) => readableIn(root, storeSettings(environment).dataDir));
    return { name: name ?? basename(path), path, tree };
  });
  const twice = repositories.find(
    ({ name }, index) => repositories.findIndex((other) => other.name === name) < index,
  );
  if (twice) throw new Problem(`PARTY_AUDIT_REPOS has two called ${twice.name}: write one as name=path.`);
  return repositories;
}

/** Tells the paths under `root` that are never read: a `.env`, and our own data. */
export async function barredIn(root: string, dataDir: string): Promise<(path: string) => boolean> {
  const ours = await realpath(dataDir).catch(() => dataDir);
  const holdsOurs = isWithin(root, ours) || isWithin(ours, root);
  return (path) => isSecretFile(path) || (holdsOurs && isWithin(ours, join(root, path)));
}

export async function readableIn(root: string, dataDir: string, only?: string[]): Promise<string[]> {
  const isBarred = await barredIn(root, dataDir);
  return (await listedByGit(root, only)).filter((path) => !isBarred(path));
}
