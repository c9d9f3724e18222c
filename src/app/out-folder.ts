import { mkdir, writeFile } from "node:fs/promises";
import { basename, extname, join } from "node:path";
import { messageOf, Problem } from "../base/problem.ts";
import type { Document } from "../core/log/entry.ts";

/** Made before the room runs, so that a bad path costs nothing. */
export async function prepareFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((error: unknown) => {
    throw new Problem(`Cannot write to ${folder} (${messageOf(error)}). Give --out another folder.`);
  });
}

/** Resolves to the paths written. A file that is there already is kept, and the new one is numbered. */
export async function writeDocuments(folder: string, documents: Document[]): Promise<string[]> {
  const paths: string[] = [];
  for (const { name, text } of documents) {
    const [stem, extension] = [basename(name, extname(name)), extname(name)];
    for (let copy = 1; ; copy++) {
      const path = join(folder, `${stem}${copy > 1 ? `-${copy}` : ""}${extension}`);
      try {
        await writeFile(path, text, { flag: "wx" });
        paths.push(path);
        break;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "EEXIST")
          throw new Problem(`Cannot write ${path}: ${messageOf(error)}`);
      }
    }
  }
  return paths;
}
