import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { optionsIn, ROOT } from "../cli/command.ts";
import { type FakeModel, startFakeModel } from "../fakes/model/model.ts";
import { createWorld, EVERY_PLATFORM } from "../scenarios/world.ts";

const copy = mkdtempSync(join(tmpdir(), "partyline-copy-"));
const bin = join(copy, "bin/partyline.js");

/** The product with every feature's folder and line deleted, and the one in docs/internals/architecture.md added. */
beforeAll(() => {
  for (const name of ["bin", "src", "parties", "manifest.yml", "package.json", "tsconfig.json"])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
  const features = join(copy, "src/features");
  for (const name of readdirSync(features))
    if (name !== "index.ts") rmSync(join(features, name), { recursive: true });

  const page = readFileSync(join(ROOT, "docs/internals/architecture.md"), "utf8");
  for (const [, path, code] of page.matchAll(/`(src\/features\/\w+\/\w+\.ts)`.*\n\n```ts\n([^]*?)```/g)) {
    mkdirSync(dirname(join(copy, path)), { recursive: true });
    writeFileSync(join(copy, path), code);
  }
  const [, line] = /add `(.*?)` to the list/.exec(page)!;
  const list = readFileSync(join(features, "index.ts"), "utf8");
  writeFileSync(join(features, "index.ts"), list.replace(/(?: +\(await import.*\n)+/, `${line}\n`));
});
afterAll(() => rmSync(copy, { recursive: true }));

const QUESTION = "odds with Vex, Dana: do we ship in May?";
const SPREAD = /2 figures, from 20% to 70%/;

const scriptOdds = (model: FakeModel) =>
  model.script(
    ({ fields, speakers }) =>
      fields.includes("percent") && {
        json: { percent: speakers[0] === "Vex" ? 20 : 70, say: "That is my guess." },
      },
  );

test("the example compiles with no other feature", { timeout: 90_000 }, async () => {
  const { stdout } = await execa(join(ROOT, "node_modules/.bin/tsc"), ["--noEmit"], {
    cwd: copy,
    reject: false,
  });
  expect([readdirSync(join(copy, "src/features")), stdout]).toEqual([["index.ts", "odds"], ""]);
});

test(
  "it runs on Slack, Discord and in the web room, and ends with a record",
  { timeout: 90_000 },
  async () => {
    const world = await createWorld(EVERY_PLATFORM, { process: true, bin, env: { PARTY_WEB_PORT: "0" } });
    onTestFinished(() => world.close());
    scriptOdds(world.model);
    await Promise.all(
      world.chats.map(async (chat) => {
        const spot = { channel: await chat.channel() };
        const shown = (wanted: RegExp) =>
          world.posted(
            spot,
            (post) => chat.posts.includes(post) && wanted.test(post.file?.name ?? post.text),
          );
        await chat.command(spot, "Sam", QUESTION);
        await shown(SPREAD);
        await chat.press(
          chat.posts.find(({ buttons }) => buttons.includes("End"))!,
          "End",
          "Sam",
        );
        await shown(/record\.md/);
      }),
    );
    expect(world.faults()).toEqual([]);
  },
);

test("it runs in a terminal", async () => {
  const model = await startFakeModel();
  onTestFinished(() => model.close());
  scriptOdds(model);
  const { exitCode, stdout } = await execa(process.execPath, [bin, "ask", QUESTION], {
    ...optionsIn(copy, model.env),
    input: "",
  });
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(SPREAD)]);
});
