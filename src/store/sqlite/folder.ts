import { createHash } from "node:crypto";
import { accessSync, closeSync, constants, existsSync, mkdirSync, openSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { messageOf, Problem } from "../../base/problem.ts";
import type { TryLock } from "../locks.ts";
import { StoreFailure } from "../store.ts";

const EXPLANATIONS: [RegExp, string][] = [
  [/is full|ENOSPC|EDQUOT/, "is on a full disk: free some space. Nothing already saved is lost"],
  [/disk I\/O/, "could not be read or written: check that its disk is sound and has free space"],
  [/is locked/, "is held by another program: close it, or wait for the import or erasure to end"],
  [/not a database|malformed/, "holds a damaged database: restore a backup, or move the folder away"],
  [
    /readonly|unable to open|EACCES|EPERM|EROFS|ENOTDIR|EEXIST|EISDIR|ENOENT/i,
    "cannot be written to: mend its permissions, or set PARTY_DATA_DIR to another folder",
  ],
];

/** Runs `work`, turning the failures that an operator can mend into a `Problem`. */
export function inFolder<T>(dataDir: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const [, explanation] = EXPLANATIONS.find(([pattern]) => pattern.test(messageOf(error))) ?? [];
    throw explanation
      ? new StoreFailure(`The data folder ${dataDir} ${explanation}.`, { cause: error })
      : error;
  }
}

/** The path of a file that only its owner can read, also in a folder that was made by hand. */
export function privateFile(folder: string, name: string): string {
  const path = join(folder, name);
  // Closing a file drops the locks that this process holds on it, so one that exists is left alone.
  if (existsSync(path)) return path;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  closeSync(openSync(path, "a", 0o600));
  return path;
}

/** A database that is open can still be written to in a folder that takes no new lock or journal. */
export function checkFolder(dataDir: string): void {
  for (const path of [dataDir, join(dataDir, "locks")].filter((folder) => existsSync(folder)))
    inFolder(dataDir, () => accessSync(path, constants.W_OK));
}

/** SQLite's own file lock is the portable one that the system releases when a process dies. */
export function lockFile(dataDir: string, name: string): (() => void) | undefined {
  return inFolder(dataDir, () => {
    const file = new DatabaseSync(privateFile(join(dataDir, "locks"), name));
    try {
      // A connection sets memory aside for 20 pages, and a busy bot holds hundreds of locks.
      file.exec("PRAGMA page_size = 512; PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
      held.add(file);
      return () => {
        if (held.delete(file)) file.close();
      };
    } catch (error) {
      file.close();
      if (/is locked/.test(messageOf(error))) return undefined;
      throw error;
    }
  });
}

/** Keeps a lock from the garbage collector when its holder never means to release it. */
const held = new Set<unknown>();

/** Makes this process the folder's only bot, until it ends or calls the function returned. */
export function claimDataFolder(dataDir: string): () => void {
  const release = lockFile(dataDir, "start");
  if (release) return release;
  throw new Problem(
    `Another Partyline is running on ${dataDir}: stop it first, or set PARTY_DATA_DIR to another folder.`,
  );
}

/** Keys share 4,096 empty files, so the folder stays bounded. Holders in this process share a file's lock. */
export function fileLocks(dataDir: string): TryLock {
  const files = new Map<string, { holders: number; release: () => void }>();
  return async (key) => {
    const name = createHash("sha256").update(key).digest("hex").slice(0, 3);
    const release = files.get(name)?.release ?? lockFile(dataDir, name);
    if (!release) return undefined;
    const file = files.get(name) ?? { holders: 0, release };
    files.set(name, file);
    file.holders++;
    return () => {
      if (--file.holders > 0) return;
      files.delete(name);
      release();
    };
  };
}
