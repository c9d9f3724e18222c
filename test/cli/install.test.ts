// Slow, and needs the registry: `npm run test:install` runs it, and `npm test` does not.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import { startFakeModel } from "../fakes/model/model.ts";
import { folderFor, optionsIn, ROOT, watch } from "./command.ts";

const SOURCES = {
  async "the tarball"(folder: string) {
    const words = ["run", "--silent", "tarball", "--", "--pack-destination", folder];
    return join(folder, (await execa("npm", words, { cwd: ROOT })).stdout);
  },
  /** A repository of the files as they are now, so that work not yet committed is tested too. */
  async "a git URL"(folder: string) {
    const cwd = join(folder, "repository");
    const { stdout } = await execa("git", ["ls-files", "-zco", "--exclude-standard"], { cwd: ROOT });
    for (const file of stdout.split("\0").filter((name) => name && existsSync(join(ROOT, name))))
      cpSync(join(ROOT, file), join(cwd, file));
    const git = (...words: string[]) =>
      execa("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...words], { cwd });
    await git("init");
    await git("add", ".");
    await git("commit", "--no-gpg-sign", "-m", "Copy");
    return `git+${pathToFileURL(cwd).href}`;
  },
};

test.concurrent.for(Object.entries(SOURCES))(
  "installed from %s, it runs a room and serves the web room",
  { timeout: 600_000 },
  async ([source, sourceIn], context) => {
    const folder = folderFor(context);
    const [prefix, elsewhere] = [join(folder, "prefix"), join(folder, "elsewhere")];
    await execa("npm", ["install", "--global", "--prefix", prefix, await sourceIn(folder)], { cwd: folder });
    mkdirSync(elsewhere);
    const run = (...words: string[]) =>
      execa(join(prefix, "bin/partyline"), words, {
        ...optionsIn(elsewhere, { PARTY_WEB_PORT: "0" }),
        input: "",
      });

    const dist = join(prefix, "lib/node_modules/partyline/dist");
    const compiled = () =>
      (existsSync(dist) ? readdirSync(dist) : [])
        .filter((name) => !name.endsWith(".bytecode"))
        .map((name) => [name, statSync(join(dist, name)).ino]);
    const shipped = compiled();
    expect(shipped.length > 0).toBe(source === "the tarball");

    const asked = await run(
      "ask",
      "anti-consensus-club",
      "Should we rewrite billing?",
      "--json",
      "--out",
      "out",
    );
    expect(asked.exitCode, asked.stderr).toBe(0);
    expect(JSON.parse(asked.stdout).turns).toContainEqual(expect.objectContaining({ speaker: "Wildcard" }));
    expect(readdirSync(join(elsewhere, "out")).join()).toMatch(/keepsake\.html,.*record\.md/);
    expect((await run("setup", "--platform", "slack", "--from-env")).stdout).toContain(
      "manifest_yaml=display",
    );

    // The tarball runs what it came with, and an install from git has compiled itself.
    expect(compiled()).toEqual(
      shipped.length > 0 ? shipped : expect.arrayContaining([["LICENCES.txt", expect.anything()]]),
    );

    const model = await startFakeModel();
    context.onTestFinished(() => model.close());
    const answered = await execa(
      join(prefix, "bin/partyline"),
      ["ask", "Should we rewrite billing?", "--json"],
      {
        ...optionsIn(elsewhere, model.env),
        input: "",
      },
    );
    expect([answered.exitCode, answered.stderr, model.violations]).toEqual([0, "", []]);
    expect(model.requests).not.toEqual([]);

    const bot = run("start");
    context.onTestFinished(() => void bot.kill("SIGKILL"));
    const printed = watch(bot);
    await printed(/is ready/);
    const address = await printed(/http:\S+/);
    for (const [path, words] of Object.entries({
      "/": "page.js",
      "/page.js": "/api",
      "/page.css": "color",
      "/icon.svg": "<svg",
      "/lines.json?language=zh": "的",
    })) {
      const answer = await fetch(new URL(path, address));
      expect([answer.status, await answer.text()]).toEqual([200, expect.stringContaining(words)]);
    }
    expect((await run("doctor")).exitCode).toBe(0);
    bot.kill("SIGTERM");
    expect((await bot).exitCode).toBe(0);
  },
);

test.concurrent(
  "added to a project, it compiles with the libraries beside it",
  { timeout: 600_000 },
  async (context) => {
    const folder = folderFor(context, { "package.json": "{}" });
    await execa("npm", ["install", "--ignore-scripts", await SOURCES["a git URL"](folder)], { cwd: folder });
    const listed = await execa(join(folder, "node_modules/.bin/partyline"), ["parties"], optionsIn(folder));
    expect(listed).toMatchObject({ stdout: expect.stringContaining("anti-consensus-club"), stderr: "" });
    expect(readFileSync(join(folder, "node_modules/partyline/dist/LICENCES.txt"), "utf8")).toMatch(
      /^== zod .*\n\nMIT License/m,
    );
  },
);
