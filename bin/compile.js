// Compiles the source into dist/. Several processes may do so at once, and a bot may be running from there.
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { register } from "tsx/esm/api";
import { buildName, COMPILED_FILE, DIST, ROOT, save } from "./builds.js";

try {
  const name = buildName();
  register({ tsconfig: false });
  const { compile } = await import("../src/compile/compile.ts");
  const { program, beside, sources } = await compile(ROOT, name);
  const unwatched = sources.find((path) => !path.startsWith("src/") || !COMPILED_FILE.test(basename(path)));
  if (unwatched) throw new Error(`An edit to ${unwatched} would go unnoticed: see bin/builds.js.`);
  if (buildName() !== name) throw new Error("The source changed meanwhile.");

  // The program goes last, since it is taken to mean that the rest is there.
  const files = new Map([...beside, [`${name}.js`, program]]);
  mkdirSync(DIST, { recursive: true });
  for (const old of readdirSync(DIST))
    if (!old.startsWith(".") && !files.has(old)) rmSync(join(DIST, old), { recursive: true, force: true });
  for (const [file, text] of files) save(file, text);
} catch (error) {
  console.error(`Partyline could not be compiled. ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
