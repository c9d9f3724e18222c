import { lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { decode } from "../base/decode.ts";
import { Problem } from "../base/problem.ts";
import { filesUnder, isWithin } from "./repository.ts";

/** The files of a repository, wherever they are kept. Its errors are worded for a model. */
export interface Tree {
  /** Sorted, with `/` between folders. */
  paths(): Promise<string[]>;
  /** Throws a `Problem` unless the path is listed and holds text. `oneOfMany` says that more reads follow. */
  read(path: string, oneOfMany?: boolean): Promise<string>;
}

export const MOST_FILE_BYTES = 5_000_000;

/** The file is there and may be text, but could not be had. */
export class Unreachable extends Problem {}

export const notInTree = (path: string): Problem =>
  new Problem(`${path} is not in the repository. Use list to see what is.`);

export const tooLargeToRead = (path: string): Problem =>
  new Problem(`${path} is over 5 MB, which is too large to read.`);

const UTF16_MARKS = ["fffe", "feff"];

export function textOf(path: string, bytes: Buffer): string {
  const notText = (): Problem => new Problem(`${path} is not text.`);
  // Guessing an encoding is slow, and a search meets every image.
  if (bytes.includes(0) && !UTF16_MARKS.includes(bytes.toString("hex", 0, 2))) throw notText();
  try {
    return decode(bytes);
  } catch {
    throw notText();
  }
}

/** Does the work when it is first asked for, and again only if it failed. */
export function onDemand<T>(work: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () =>
    (result ??= work().catch((error: unknown) => {
      result = undefined;
      throw error;
    }));
}

/** The part of a tree whose paths start with `prefix`. They keep it. */
export function treeUnder(tree: Tree, prefix: string): Tree {
  if (!prefix) return tree;
  return {
    paths: onDemand(async () => (await tree.paths()).filter((path) => path.startsWith(prefix))),
    read: (path, oneOfMany) =>
      path.startsWith(prefix) ? tree.read(path, oneOfMany) : Promise.reject(notInTree(path)),
  };
}

/** Where `path` really is, links followed, if that is inside `root`. */
export function pathInside(root: string, path: string): string | undefined {
  try {
    const real = realpathSync.native(resolve(root, path));
    return isWithin(root, real) ? real : undefined;
  } catch {
    return undefined;
  }
}

/** Gives way once and then reads in one go, since six trips to the thread pool cost more than a source file does. */
export async function readText(root: string, path: string): Promise<string> {
  await setImmediate();
  const real = pathInside(root, path);
  const about = real === undefined ? undefined : statSync(real, { throwIfNoEntry: false });
  if (real === undefined || !about?.isFile()) throw notInTree(path);
  if (about.size > MOST_FILE_BYTES) throw tooLargeToRead(path);
  return textOf(path, bytesAt(real, path));
}

function bytesAt(file: string, path: string): Buffer {
  try {
    return readFileSync(file);
  } catch {
    throw new Unreachable(`${path} could not be opened.`);
  }
}

/** The plain files among those that `list` names in a folder. A link could lead anywhere, so none is followed. */
export function folderTree(folder: string, list: (root: string) => Promise<string[]> = filesUnder): Tree {
  const listing = onDemand(async () => {
    try {
      const root = realpathSync.native(folder);
      const sizes = plainFilesAmong(root, await list(root));
      return { root, sizes, paths: [...sizes.keys()].sort() };
    } catch {
      throw new Unreachable("The repository's files could not be listed.");
    }
  });
  return {
    paths: async () => (await listing()).paths,
    async read(path, oneOfMany) {
      const { root, sizes } = await listing();
      const size = sizes.get(path);
      if (size === undefined) throw notInTree(path);
      if (size > MOST_FILE_BYTES) throw tooLargeToRead(path);
      // A search goes by what the listing found, which halves its time.
      return oneOfMany ? textOf(path, bytesAt(`${root}/${path}`, path)) : readText(root, path);
    },
  };
}

function plainFilesAmong(root: string, paths: string[]): Map<string, number> {
  const folders = new Set(paths.map(dirname));
  for (const folder of folders) if (pathInside(root, folder) !== join(root, folder)) folders.delete(folder);
  const sizes = new Map<string, number>();
  for (const path of paths) {
    const about = folders.has(dirname(path)) && lstatSync(`${root}/${path}`, { throwIfNoEntry: false });
    if (about && about.isFile()) sizes.set(path, about.size);
  }
  return sizes;
}
