import { realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { textOf } from "../base/decode.ts";
import { readCard } from "./card.ts";
import type { Skill } from "./cast.ts";
import type { Disk } from "./disk.ts";
import { type Home, leadsOutside, withFactsRead } from "./facts.ts";
import { brokenLayer, isPersonal, type Layer, mergeTables } from "./layer.ts";
import { readSkill } from "./skills.ts";
import { readToml, type TomlKind } from "./toml-file.ts";

/** What one path holds, lowest layer first. */
export interface Source {
  layers: Layer[];
  skills: Skill[];
  /** Set for a BMAD project. */
  project?: Home;
}

const BUILT_IN = fileURLToPath(new URL("../../parties", import.meta.url));
const PARTY_SKILL = "bmad-party-mode";
const CONFIGS = ["config.toml", "config.user.toml", "custom/config.toml", "custom/config.user.toml"];

const isToml = (file: string): boolean => /\.toml$/i.test(file);
const isCard = (file: string): boolean => /\.(json|png)$/i.test(file);
const personalLast = (files: string[]): string[] => files.toSorted((a, b) => +isPersonal(a) - +isPersonal(b));

const tomlAt = (disk: Disk, file: string, kind?: TomlKind): Layer[] =>
  disk.layer(file, (bytes) => readToml(textOf(bytes), file, kind));

export function readBuiltIn(disk: Disk): Source {
  const files = [BUILT_IN, join(BUILT_IN, "agents")].flatMap((folder) => disk.list(folder)).filter(isToml);
  const team = join(BUILT_IN, "team.toml");
  return {
    layers: [...new Set([team, ...files])].flatMap((file) => tomlAt(disk, file)),
    skills: disk.list(join(BUILT_IN, "skills")).flatMap((folder) => readSkill(disk, folder)),
  };
}

/** Party files, cards, folders of them and BMAD projects. What two paths lead to is read once. */
export function readPaths(disk: Disk, paths: string[]): Source[] {
  const visited = new Set([realpathSync(BUILT_IN)]);

  function visit(path: string, root: string | undefined): Source[] {
    const stats = disk.stat(path);
    if (!stats) return [only(brokenLayer(path, "There is no such file or folder: check the path."))];
    const identity = stats.isDirectory() ? realpathSync(path) : path;
    if (visited.has(identity)) return [];
    visited.add(identity);
    if (!stats.isDirectory()) return readFile(disk, path, root).map(only);
    if (disk.isFolder(join(path, "_bmad"))) return [readProject(disk, path)];
    const inside = disk
      .list(path)
      .filter((entry) => !/^(\.|node_modules$)/.test(basename(entry)))
      .filter((entry) => isToml(entry) || isCard(entry) || disk.isFolder(entry));
    const below = personalLast(inside).flatMap((entry) => visit(entry, root ?? path));
    return [{ layers: [], skills: readSkill(disk, path) }, ...below];
  }

  return paths
    .map((path) => resolve(path))
    .flatMap((path) => visit(basename(path) === "_bmad" ? dirname(path) : path, undefined));
}

const only = (layer: Layer): Source => ({ layers: [layer], skills: [] });

/** `root` is the folder in which the file was found, if it was not named itself. */
function readFile(disk: Disk, file: string, root: string | undefined): Layer[] {
  if (isCard(file)) return disk.layer(file, (bytes) => readCard(bytes, file, root !== undefined));
  if (!isToml(file))
    return [brokenLayer(file, "Not a party file: name a .toml file, or a card as .json or .png.")];
  const home = { root: folderOfFacts(file, root).replace(/[\\/]_bmad[\\/]custom$/, "") };
  const kind = basename(file) === "roster.toml" ? "roster" : "any";
  return tomlAt(disk, file, kind).map((layer) => withFactsRead(layer, disk, home));
}

/** A file that a link leads to from outside `root` may not read what is in `root`. */
function folderOfFacts(file: string, root: string | undefined): string {
  if (root === undefined) return dirname(file);
  const real = realpathSync(file);
  return leadsOutside(relative(realpathSync(root), real)) ? dirname(real) : root;
}

function readProject(disk: Disk, root: string): Source {
  const installed = skillFolders(disk, root);
  const configs = CONFIGS.flatMap((name) => tomlAt(disk, join(root, "_bmad", name), "config"));
  const project = { root, outputFolder: mergeTables(configs.map(({ core }) => core)).output_folder };
  const kindOf = (name: string): TomlKind => (name.split(".")[0] === PARTY_SKILL ? "party" : "agent");
  const shipped = [...installed].flatMap(([name, folder]) => [
    ...tomlAt(disk, join(folder, "roster.toml"), "roster").map((layer) => markInstalled(layer, installed)),
    ...tomlAt(disk, join(folder, "customize.toml"), kindOf(name)),
  ]);
  const overrides = personalLast(disk.list(join(root, "_bmad", "custom")))
    .filter((file) => isToml(file) && !basename(file).startsWith("config."))
    .flatMap((file) => tomlAt(disk, file, kindOf(basename(file))));
  // The skills that start an agent or a party are what Partyline does itself.
  const launchers = new Set([PARTY_SKILL, ...shipped.map(({ agent }) => agent?.code)]);
  return {
    layers: [...configs, ...shipped, ...overrides].map((layer) => withFactsRead(layer, disk, project)),
    skills: [...installed].flatMap(([name, folder]) => (launchers.has(name) ? [] : readSkill(disk, folder))),
    project,
  };
}

/** By name. A project set up for several editors holds each skill several times; the first counts. */
function skillFolders(disk: Disk, root: string): Map<string, string> {
  const hidden = disk.list(root).filter((path) => /^\.(?!git$)/.test(basename(path)));
  const folders = new Map<string, string>();
  for (const editor of new Set([join(root, ".agents"), join(root, ".claude"), ...hidden])) {
    for (const folder of disk.list(join(editor, "skills"))) {
      if (disk.isFolder(folder) && !folders.has(basename(folder))) folders.set(basename(folder), folder);
    }
  }
  return folders;
}

function markInstalled(layer: Layer, skills: Map<string, string>): Layer {
  if (!layer.roster) return layer;
  const members = layer.roster.members.map((member) => ({
    ...member,
    installed: skills.has(member.skill ?? ""),
  }));
  return { ...layer, roster: { ...layer.roster, members } };
}
