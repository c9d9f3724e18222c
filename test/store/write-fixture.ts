// Run once for each release: `npm run fixture`. It has the real bot write one of everything in the web room,
// and saves the databases for the released*.test.ts files. A fixture that was released never changes.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { onTestFinished, test } from "vitest";
import { ROOT } from "../cli/command.ts";
import { keepsakeIn } from "../fakes/chat.ts";
import { createWorld, type World } from "../scenarios/world.ts";
import { formatsGround } from "./formats-model.ts";
import { holdRooms } from "./formats-rooms.ts";
import { FINDING, scriptModel } from "./released.ts";

const PARTY = `
[[party_members]]
code = "keeper"
name = "Keeper"
icon = "🗝️"
persona = "Minds the lighthouse."

[[party_groups]]
id = "lighthouse"
members = ["keeper", "Vex"]
memory = true
`;

/** Settings, saved parties, memory and schedules, and rooms that use them, in one channel. */
async function fillChannel(world: World) {
  const { chat, posted } = world;
  scriptModel(world.model);
  const spot = { channel: await chat.channel() };
  await chat.command(spot, "Sam", "import", [{ name: "lighthouse.toml", bytes: PARTY }]);
  await posted(spot, /Imported/);
  await world.answer(spot, "settings rule No talk of rewrites.", "Morgan");
  await world.answer(spot, "remember we deploy on Tuesdays");
  await world.answer(spot, "timezone Europe/Lisbon");
  await world.answer(spot, "schedule lighthouse every Monday at 09:00 : the week's risks");

  const ended = await world.open("with Dana: tabs or spaces?", spot);
  await chat.press(ended.opener, "End", "Sam");
  await posted(ended, keepsakeIn);

  await world.open("lighthouse when does the ferry leave?", {
    ...spot,
    files: [{ name: "ferry.txt", bytes: "It leaves at nine." }],
  });

  const diff = `--- a/${FINDING.file}\n+++ b/${FINDING.file}\n@@ -1 +1 @@\n-parse(input);\n+${FINDING.quote}\n`;
  await posted(
    await world.open("code-review-crew", { ...spot, files: [{ name: "a.diff", bytes: diff }] }),
    /1 finding/,
  );

  const meeting = await world.open("meeting what do we charge for?", spot);
  await world.say(meeting, "Sam", "@Party next");
  await posted(meeting, /Deadlock/);

  const retro = await world.open("retro sprint 42", spot);
  await world.say(retro, "Lee", "Pairing helped");
  await chat.press(
    await world.postWith(retro, "Anonymous note"),
    "Anonymous note",
    "Lee",
    "Nobody dares to refuse a deploy",
  );
  await world.answer(retro, "action add a rollback button in 2 weeks");
  await world.settled();
}

const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const pathOf = (name: string) => join(ROOT, "test/store/fixtures", name);

async function write(name: string, fill: (world: World) => Promise<object | void>, env = {}) {
  const path = pathOf(`${name}.db.br`);
  if (existsSync(path))
    throw new Error(
      `${name}.db.br exists, and a fixture never changes. Raise the version in package.json first.`,
    );
  const world = await createWorld(["web"], { env });
  onTestFinished(() => world.close());
  const rooms = await fill(world);
  if (world.faults().length > 0) throw new Error(world.faults().join("\n"));
  await world.kill();
  const database = readFileSync(join(world.env.PARTY_DATA_DIR, "partyline.db"));
  writeFileSync(path, brotliCompressSync(database), { flag: "wx" });
  if (rooms)
    writeFileSync(pathOf(`${name}.json`), `${JSON.stringify({ writtenAt: Date.now(), rooms }, null, 2)}\n`);
  console.log(`Wrote ${path}`);
}

function writeFormats() {
  const { env, remove } = formatsGround();
  onTestFinished(remove);
  return write(`${version}-formats`, holdRooms, env);
}

// The scenarios' helpers work only inside Vitest, so this file hands itself to it.
if (process.env.VITEST) {
  test("writes this release's channel", () => write(version, fillChannel), 60_000);
  test("writes this release's rooms of every format", writeFormats, 600_000);
} else {
  const { startVitest } = await import("vitest/node");
  await startVitest("test", [], {
    config: false,
    watch: false,
    root: ROOT,
    include: ["test/store/write-fixture.ts"],
  });
}
