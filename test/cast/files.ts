import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { Library } from "../../src/cast/library.ts";

/** A folder that holds these files until the test ends. */
export function folderOf(files: Record<string, string | Uint8Array>) {
  const root = mkdtempSync(join(tmpdir(), "partyline-cast-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

export const catalogAt = async (path: string, view = {}) =>
  (await Library.open({ paths: [path] })).catalog(view);
export const catalogOf = (files: Record<string, string | Uint8Array>, view = {}) =>
  catalogAt(folderOf(files), view);

const keys = (values: object) =>
  Object.entries(values)
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
    .join("");
export const table = (name: string, values: object) => `[${name}]\n${keys(values)}`;
export const member = (values: object) => table("[workflow.party_members]", values);
export const group = (values: object) => table("[workflow.party_groups]", values);

export const namesIn = (party?: { members: { name: string }[] }) => party?.members.map(({ name }) => name);
