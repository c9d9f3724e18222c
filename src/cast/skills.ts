import { realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { glob } from "tinyglobby";
import { textOf } from "../base/decode.ts";
import { messageOf, Problem } from "../base/problem.ts";
import type { Skill } from "./cast.ts";
import { Disk } from "./disk.ts";
import { readInside } from "./facts.ts";

const FRONT_MATTER = /^---\n([^]*?)\n---(?:\n|$)/;
const MAX_CHARACTERS = 120_000;

/** None if the folder has no SKILL.md. */
export function readSkill(disk: Disk, folder: string): Skill[] {
  const file = join(folder, "SKILL.md");
  if (!disk.stat(file)) return [];
  try {
    if (basename(realpathSync(file)).toUpperCase() !== "SKILL.MD")
      throw new Problem(
        "It is a link to a file of another name, which may be private: copy the text into it.",
      );
    const text = textOf(disk.bytes(file));
    const header = FRONT_MATTER.exec(text)?.[1] ?? "";
    const name = valueIn(header, "name") || basename(folder);
    const instructions = (): Promise<string> =>
      withFilesBeside(text.replace(FRONT_MATTER, "").trim(), folder);
    return [{ name, description: valueIn(header, "description"), instructions }];
  } catch (error) {
    disk.problems.push({ file, message: messageOf(error), severity: "error" });
    return [];
  }
}

/** One YAML text value: plain, quoted, or carried on over indented lines. */
function valueIn(header: string, key: string): string {
  const value = new RegExp(`^${key}:(.*(?:\\n[ \\t].*)*)`, "m").exec(header)?.[1] ?? "";
  return value
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^[>|][+-]? /, "")
    .replace(/^(["'])(.*)\1$/, "$2");
}

async function withFilesBeside(main: string, root: string): Promise<string> {
  const names = await glob("**/*.md", {
    cwd: root,
    ignore: ["SKILL.md", "**/node_modules/**"],
    followSymbolicLinks: false,
  });
  let text = main;
  for (const name of names.sort()) {
    let body: string;
    try {
      body = readInside(new Disk(), { root }, name).trim();
    } catch (error) {
      body = `(Left out. ${messageOf(error)})`;
    }
    const fits = text.length + body.length <= MAX_CHARACTERS;
    text += `\n\n# File: ${name}\n\n${fits ? body : "(Left out: the skill is too long to read whole.)"}`;
  }
  return text;
}
