// The compiled program in dist/ is named after what it was made from, so one that is out of date is never found.
import { spawnSync } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const DIST = join(ROOT, "dist");

/** Prompts, translations and the like are read from src/ as the program runs. */
export const COMPILED_FILE = /^[^.].*\.(?:tsx?|css)$/;

/** @type {(folder: string) => string[]} */
const sourcesIn = (folder) =>
  readdirSync(ROOT + folder, { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    return entry.isDirectory() ? sourcesIn(path) : COMPILED_FILE.test(entry.name) ? path : [];
  });

/** Contents count and times do not, which npm, git and Docker each set in their own way. @param {string[]} files */
function digestOf(files) {
  const hash = createHash("sha256");
  for (const file of files) hash.update(`\0${file}\0`).update(readFileSync(ROOT + file));
  return hash.digest("hex").slice(0, 16);
}

/** A build holds some libraries too. Only a checkout has npm's list of them: a tarball keeps those it was packed with. */
export function buildName() {
  const installed = "node_modules/.package-lock.json";
  const libraries = existsSync(ROOT + installed) ? digestOf([installed]) : "";
  return `partyline-${digestOf(["package.json", ...sourcesIn("src").sort()])}-${libraries}`;
}

function findBuild() {
  const wanted = buildName();
  const files = existsSync(DIST) ? readdirSync(DIST) : [];
  return files.find((file) => file.startsWith(wanted) && file.endsWith(".js"));
}

/** In a process of its own, so that the compiler's memory does not stay with the bot. */
function compile() {
  try {
    mkdirSync(DIST, { recursive: true });
    accessSync(DIST, constants.W_OK);
  } catch {
    return undefined;
  }
  spawnSync(process.execPath, [join(ROOT, "bin/compile.js")], { stdio: ["ignore", "ignore", "inherit"] });
  return findBuild();
}

/** The program's file, as its source now is. There is none if it must be compiled and cannot be saved. */
export const compiledProgram = () => findBuild() ?? compile();

/** Nobody reads a file that is half written, even after a power cut. @param {string} name @param {string | Buffer} content */
export function save(name, content) {
  const draft = join(DIST, `.${randomUUID()}`);
  try {
    writeFileSync(draft, content, { flush: true });
    renameSync(draft, join(DIST, name));
  } finally {
    rmSync(draft, { force: true });
  }
}
