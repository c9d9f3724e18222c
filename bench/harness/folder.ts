import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { FakeFile } from "../../test/fakes/chat.ts";

const root = mkdtempSync(join(tmpdir(), "partyline-bench-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

/** A new folder that holds these files, and goes when the run ends. */
export const folderOf = (files: FakeFile[] = []): string => writeInto(mkdtempSync(join(root, "run-")), files);

export function writeInto(folder: string, files: FakeFile[]): string {
  for (const { name, bytes } of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  return folder;
}
