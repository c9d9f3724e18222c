import { realpathSync } from "node:fs";
import { basename, isAbsolute, relative, resolve, sep } from "node:path";
import { globSync, isDynamicPattern } from "tinyglobby";
import { textOf } from "../base/decode.ts";
import { messageOf, Problem } from "../base/problem.ts";
import { shorten } from "../base/wording.ts";
import type { Disk } from "./disk.ts";
import type { Layer } from "./layer.ts";
import { t } from "./lines.ts";

/** Facts go into every prompt, so one party file may bring in only so much. */
const MAX_FACT_BYTES = 100_000;

/** The folder that a file's paths start from and must stay in. */
export interface Home {
  root: string;
  outputFolder?: string;
}

export const leadsOutside = (path: string): boolean => path.split(sep)[0] === ".." || isAbsolute(path);

/** A path from a party file, made relative to the project's root. */
export function expandPath(written: string, home: Home): string {
  const expanded = written
    .replaceAll("{output_folder}", () => home.outputFolder ?? "_bmad-output")
    .replace(/^(\{project-root\}[\\/]*)+/, "./")
    .replaceAll("\\", "/");
  const path = relative(home.root, resolve(home.root, expanded));
  if (leadsOutside(path)) throw new Problem(t("file.outside"));
  return path.replaceAll(sep, "/");
}

export function readInside(disk: Disk, home: Home, path: string): string {
  const file = resolve(home.root, path);
  if (disk.stat(file)) {
    const real = relative(realpathSync(home.root), realpathSync(file));
    if (leadsOutside(real)) throw new Problem(t("file.outside"));
    if (basename(real).startsWith(".env") || real.split(sep).includes(".git")) {
      throw new Problem(t("file.secret"));
    }
  }
  return textOf(disk.bytes(file));
}

/** The layer with each `file:` fact replaced by the text that it names. */
export function withFactsRead(layer: Layer, disk: Disk, home: Home): Layer {
  const problems = [...layer.problems];
  let bytes = 0;

  function orNote(fact: string, read: () => string[]): string[] {
    try {
      return read();
    } catch (error) {
      const message = `The fact "${shorten(fact, 100)}" was skipped. ${messageOf(error)}`;
      problems.push({ file: layer.file, message, severity: "warning" });
      return [];
    }
  }

  function readFile(path: string): string[] {
    const size = disk.stat(resolve(home.root, path))?.size ?? 0;
    if (bytes + size > MAX_FACT_BYTES)
      throw new Problem("Facts from files may total 100 kB: name fewer or shorter ones.");
    const text = readInside(disk, home, path);
    bytes += size;
    return [`From ${path}:\n${text.trim()}`];
  }

  function read(fact: string): string[] {
    if (fact.startsWith("skill:")) throw new Problem("A skill cannot be a fact: write it out, or use file:.");
    if (!fact.startsWith("file:")) return [fact];
    const path = expandPath(fact.slice("file:".length).trim(), home);
    if (!isDynamicPattern(path) || disk.stat(resolve(home.root, path))) return readFile(path);
    const matches = findFiles(disk, home, path);
    if (matches.length === 0) throw new Problem("No file matches it: check the pattern.");
    return matches.flatMap((match) => orNote(`file:${match}`, () => readFile(match)));
  }

  const expand = <T extends { persistent_facts?: string[] }>(table: T): T => ({
    ...table,
    persistent_facts: table.persistent_facts?.flatMap((fact) => orNote(fact, () => read(fact.trim()))),
  });
  const { settings, agent } = layer;
  return {
    ...layer,
    problems,
    settings: settings && expand(settings),
    agent: agent && { ...agent, entry: expand(agent.entry) },
  };
}

function findFiles(disk: Disk, home: Home, pattern: string): string[] {
  // Noting the folder that the pattern starts in makes a new file there cause a reload.
  const parts = pattern.split("/");
  const firstDynamic = parts.findIndex((part) => isDynamicPattern(part));
  disk.stat(resolve(home.root, ...parts.slice(0, firstDynamic)));
  const options = { cwd: home.root, ignore: "**/node_modules/**", followSymbolicLinks: false };
  return globSync(pattern, options).sort();
}
