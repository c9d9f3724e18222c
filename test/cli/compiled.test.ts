import { execFileSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test, type TestContext } from "vitest";
import { compiledProgram } from "../../bin/builds.js";
import { folderFor, optionsIn, ROOT, WITHOUT_ROOTS_RIGHTS } from "./command.ts";

test("the compiled code is ASCII, so it is read without decoding and takes one byte a character", () => {
  const files = readdirSync(join(ROOT, "dist")).filter((name) => name.endsWith(".js"));
  expect(files.length).toBeGreaterThan(2);
  expect(
    files.filter((name) => /[\u0080-\uffff]/.test(readFileSync(join(ROOT, "dist", name), "utf8"))),
  ).toEqual([]);
});

test("each library that it requires loads on a Node that cannot require an ES module", async () => {
  const program = readFileSync(join(ROOT, "dist", compiledProgram()), "utf8");
  const libraries = [...program.matchAll(/module\w*\.exports = __require\("([^."][^"]*)"\)/g)].map(
    ([, name]) => name,
  );
  expect(libraries).toContain("discord.js");
  const script = `for (const name of ${JSON.stringify(libraries)}) require(name); process.exit()`;
  await execa(process.execPath, ["--no-experimental-require-module", "-e", script], { cwd: ROOT });
});

/** A copy of the compiled program, without the bytecode that other tests leave. */
function copyFor(context: TestContext) {
  const copy = folderFor(context);
  for (const name of ["bin", "dist", "src", "parties", "package.json"])
    cpSync(join(ROOT, name), join(copy, name), {
      recursive: true,
      filter: (path) => !/\.bytecode$|dist\/\./.test(path),
    });
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
  const [node, ...words] = [...WITHOUT_ROOTS_RIGHTS, process.execPath, join(copy, "bin/partyline.js")];
  const run = (...more: string[]) => execa(node, [...words, ...more], { ...optionsIn(copy), input: "" });
  const dist = join(copy, "dist");
  const compiled = () => readdirSync(dist).map((name) => [name, statSync(join(dist, name)).mtimeMs]);
  return { copy, dist, run, compiled };
}

test("`ask` keeps its bytecode once, makes it again if it is damaged, and does without where it may not write or read", async (context) => {
  const { dist, run, compiled } = copyFor(context);
  const ask = async () =>
    expect(await run("ask", "Should we rewrite billing?")).toMatchObject({
      stdout: expect.stringContaining("Winston"),
      exitCode: 0,
    });
  const bytecode = () => readdirSync(dist).filter((name) => name.endsWith(".bytecode"));

  execFileSync("chmod", ["a-w", dist]);
  await ask().finally(() => execFileSync("chmod", ["u+w", dist]));
  expect((await run("ask")).exitCode).toBe(2);
  expect((await run("ask", "--help")).exitCode).toBe(0);
  expect(bytecode()).toEqual([]);

  await ask();
  expect(bytecode()).toHaveLength(1);
  const kept = compiled();
  await ask();
  expect(compiled()).toEqual(kept);

  const file = join(dist, bytecode()[0]);
  for (const spoil of [
    () => truncateSync(file, 5000),
    () => writeFileSync(file, readFileSync(file).fill(0, 40_000, 44_000)),
  ]) {
    spoil();
    const spoilt = compiled();
    await ask();
    expect(compiled()).not.toEqual(spoilt);
  }

  // Root can read any file, but not a folder in its place.
  rmSync(file);
  mkdirSync(file);
  await ask();
});

test("an edit is run at once, whether or not it can be compiled, and a stack trace names its line", async (context) => {
  const { copy, dist, run, compiled } = copyFor(context);
  const file = join(copy, "src/cli/main.ts");
  const source = readFileSync(file, "utf8");
  // The file keeps its time, so only its words tell.
  const edit = (text: string) => (writeFileSync(file, text), utimesSync(file, 1, 1));

  edit(source);
  const shipped = compiled();
  expect((await run("--help")).stdout).toContain("run the bot");
  expect(compiled()).toEqual(shipped);

  edit(source.replace("run the bot", "RUN THE BOT"));
  execFileSync("chmod", ["a-w", dist]);
  const unsaved = await run("--help").finally(() => execFileSync("chmod", ["u+w", dist]));
  expect(unsaved).toMatchObject({ stdout: expect.stringContaining("RUN THE BOT"), stderr: "" });
  expect(compiled()).toEqual(shipped);

  const failing = source.replace(
    "await program.parseAsync();",
    `$&\n  [1]\n    .map(String)\n    .map(() => JSON.parse("{"));`,
  );
  edit(failing);
  const line = failing.split("\n").findIndex((text) => text.includes(`JSON.parse("{")`)) + 1;
  const { stderr } = await run("parties");
  expect(stderr).toMatch(
    new RegExp(String.raw`^SyntaxError.*\n.*JSON.parse.*\n.*/src/cli/main.ts:${line}\n`),
  );
  expect(compiled()).toHaveLength(shipped.length);
  expect(compiled()).not.toEqual(shipped);
});
