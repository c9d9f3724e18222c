import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { folderFor, optionsIn, ROOT, WITHOUT_ROOTS_RIGHTS } from "./command.ts";

test("the compiled code takes one byte a character in memory", () => {
  const files = readdirSync(join(ROOT, "dist")).filter((name) => /^(?!page).*\.js$/.test(name));
  expect(files.length).toBeGreaterThan(2);
  expect(
    files.filter((name) => /[\u0100-\uffff]/.test(readFileSync(join(ROOT, "dist", name), "utf8"))),
  ).toEqual([]);
});

test("an edit is run at once, whether or not it can be compiled, and a stack trace names its line", async (context) => {
  const copy = folderFor(context);
  for (const name of ["bin", "dist", "src", "parties", "package.json"])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
  const [node, ...words] = [...WITHOUT_ROOTS_RIGHTS, process.execPath, join(copy, "bin/partyline.js")];
  const run = (...more: string[]) => execa(node, [...words, ...more], optionsIn(copy));
  const dist = join(copy, "dist");
  const compiled = () => readdirSync(dist).map((name) => [name, statSync(join(dist, name)).mtimeMs]);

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
