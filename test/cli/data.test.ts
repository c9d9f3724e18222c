import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, type TestContext } from "vitest";
import { Environment } from "../../src/base/environment.ts";
import { type DataOptions, eraseData, exportData, importData } from "../../src/cli/data.ts";
import { learnZone } from "../../src/core/commands/time-zone.ts";
import { notice } from "../../src/core/log/entry.ts";
import { readRecurrence } from "../../src/features/schedule/recurrence.ts";
import { addSchedule } from "../../src/features/schedule/schedules.ts";
import { FORMAT_VERSION } from "../../src/store/migrations.ts";
import { keepsakeIn } from "../fakes/chat.ts";
import { createWorld, type PlatformName, voicesOf, sighting } from "../scenarios/world.ts";
import { captured, folderFor } from "./command.ts";

/** The commands on a data folder. Each opens the store for itself, as another process would. */
function dataIn(dataDir: string, context: TestContext) {
  const files = folderFor(context);
  const environment = new Environment({ PARTY_DATA_DIR: dataDir }, files);
  let count = 0;
  return {
    async export(options: DataOptions = {}) {
      const out = join(files, `${++count}.jsonl`);
      await exportData(environment, { out, ...options });
      return { out, text: readFileSync(out, "utf8") };
    },
    import: (path: string, options: DataOptions = {}) =>
      captured(() => importData(environment, path, options)),
    erase: (options: DataOptions) => captured(() => eraseData(environment, { yes: true, ...options })),
  };
}

async function worldFor(platform: PlatformName, context: TestContext) {
  const world = await createWorld([platform]);
  context.onTestFinished(() => world.close());
  return { world, data: dataIn(world.env.PARTY_DATA_DIR, context) };
}

test.for(["slack", "web"] as const)(
  "a person's export is theirs alone, and erasing leaves no byte of them: %s",
  async (platform, context) => {
    const { world, data } = await worldFor(platform, context);
    world.model.script(
      ({ speakers, text }) =>
        speakers.includes("Vex") &&
        (text.includes("zebra-fact")
          ? "Remember the zebra-fact!"
          : "Sam, you say the zebra-topic needs a second look."),
    );
    world.model.script(({ speakers }) => speakers.includes("Dana") && "Sam is wrong: ship the heron.");
    const party = "with Vex, Dana --mode subagent:";
    const ended = await world.open(`${party} the zebra-topic needs a second look`);
    const { channel } = ended;
    await world.say(ended, "Lee", "@Dana what of the otter-message?");
    await world.say(ended, "Sam", "@Dana and the zebra-message?", {
      files: [{ name: "notes.txt", bytes: "zebra-file" }],
    });
    await world.say(ended, "Sam", "@Party end");
    await world.posted(ended, keepsakeIn);
    await world.answer({ channel }, "remember the zebra-fact");
    await world.answer({ channel }, "remember the otter-fact", "Lee");
    const open = await world.open(`${party} otter-topic`, { channel, person: "Lee" });
    await world.say(open, "Sam", "@Dana the zebra-aside");
    const absent = await world.open("with Vex: otters?", { channel, person: "Lee" });
    expect(world.turnsIn(absent)[0].text).toContain("zebra-fact");
    await world
      .services()
      .rooms.append((await world.roomAt(absent))!.key, [notice("Sam marked `2` as done.")], { wake: true });
    await world.settled();

    const { store, library, memory } = world.services();
    const { place, opened } = (await world.roomAt(ended))!;
    const [sam, lee] = [opened.by, (await world.roomAt(open))!.opened.by];
    const [crew] = (await library.catalog()).parties;
    for (const [name, by, scope] of [
      ["zebra-shared", sam, "channel"],
      ["zebra-own", sam, "me"],
      ["otter-party", lee, "channel"],
    ] as const)
      await library.save({ party: { ...crew, id: name, name }, scope, place, by });
    await learnZone("Africa/Lusaka", { place, author: sam }, world.services());
    const when = await readRecurrence("every monday 9:00", async () => "UTC");
    await addSchedule(store, { place, by: sam, party: crew.id, topic: "zebra-schedule", when });

    const theirs = ["topic", "message", "file", "fact", "aside", "shared", "own", "schedule"].map(
      (kind) => `zebra-${kind}`,
    );
    const { text, out } = await data.export({ person: sam.id });
    for (const marker of [...theirs, "Lusaka"]) expect(text).toContain(marker);
    if (platform === "web") expect(text).toContain(btoa("zebra-file"));
    expect(text).not.toMatch(/otter|heron|Lee/);
    expect(statSync(out).mode & 0o777).toBe(0o600);

    expect(world.disk()).toContain(sam.id);
    expect((await data.erase({ person: sam.id })).status).toBe(0);
    // The bot would see another process's wakes within a minute.
    for (const key of await store.lists.names("room:")) await store.queue.wake(key);
    await world.settled();
    expect(sighting(world.disk(), `zebra|Lusaka|\\bSam\\b|"${sam.id}"`)).toBeUndefined();
    // Files in the web room are stored in base64.
    expect((await data.export()).text).not.toContain('"base64"');
    for (const marker of ["otter-message", "otter-fact", "otter-party", "ship the heron"])
      expect(world.disk()).toContain(marker);

    // The running bot has let go of its copies, and its room goes on.
    const asked = voicesOf(world).length;
    await world.say(open, "Lee", "@Dana anything else?");
    expect(voicesOf(world)[asked].text).toContain("otter-topic");
    expect(voicesOf(world)[asked].text).not.toMatch(/zebra|\bSam\b/);
    expect((await memory.list(place)).map((entry) => entry.text).join()).not.toContain("zebra");
    expect((await library.saved({ place, person: sam })).map(({ name }) => name)).toEqual(["otter-party"]);
    await expect(data.erase({ person: sam.id })).rejects.toThrow("Nothing is stored for the person");

    expect((await data.import(out)).output).toMatch(/Imported 4 rows\.\nLeft out \d+ excerpts/);
    expect((await library.saved({ place, person: sam })).map(({ name }) => name)).toEqual([
      "otter-party",
      "zebra-own",
    ]);
    expect(world.faults()).toEqual([]);
  },
);

test("a channel is exported, erased beside a running bot, and brought back from a whole backup", async (context) => {
  const { world, data } = await worldFor("slack", context);
  const [zebra, otter] = [
    await world.open("with Vex: zebra-topic"),
    await world.open("with Vex: otter-topic"),
  ];
  const { channel } = zebra;
  await world.answer({ channel }, "remember the zebra-fact");
  const backup = await data.export();
  const { text } = await data.export({ channel });
  expect(text).toMatch(/zebra-fact[^]*zebra-topic/);
  expect(text).not.toContain("otter");
  expect((await data.export({ channel: `slack/T0HOME/${channel}` })).text).toBe(text);

  await data.erase({ channel });
  expect(world.disk()).not.toContain("zebra");
  expect(await world.roomAt(zebra)).toBeUndefined();
  expect(await world.roomAt(otter)).toBeDefined();
  expect(await world.services().memory.list({ platform: "slack", workspace: "T0HOME", channel })).toEqual([]);

  await expect(data.import(backup.out)).rejects.toThrow("already stored");
  await data.import(backup.out, { channel });
  expect((await world.answer({ channel }, "memory")).text).toContain("zebra-fact");

  const elsewhere = dataIn(folderFor(context), context);
  await elsewhere.import(backup.out);
  expect((await elsewhere.export()).text).toBe(backup.text);
  await data.erase({});
  expect(world.disk()).not.toMatch(/zebra|otter/);
});

test("a slip changes nothing", async (context) => {
  const folder = folderFor(context);
  const data = dataIn(folder, context);
  const rows = ["slack/T1/C1", "slack/T2/C1"].map((path) => ({
    type: "value",
    key: `settings:${path}`,
    value: {},
  }));
  const lines = [{ type: "partyline", format: FORMAT_VERSION }, ...rows, { type: "end", rows: 2 }].map(
    (row) => JSON.stringify(row),
  );
  const [whole, cut, out] = ["whole", "cut", "out"].map((name) => join(folder, name));
  writeFileSync(whole, `\ufeff${lines.join("\r\n")}`);
  writeFileSync(cut, lines.slice(0, -1).join("\n"));

  await expect(data.import(cut, { channel: "slack/T1/C1" })).rejects.toThrow("cut short");
  await expect(data.import(whole, { channel: "C2" })).rejects.toThrow("holds no channel C2");
  await expect(data.import(folder)).rejects.toThrow("cannot be read");
  expect((await data.import(whole)).output).toBe("Imported 2 rows.\n");
  await expect(data.erase({ channel: "C1" })).rejects.toThrow("write slack/T1/C1 or slack/T2/C1");
  await expect(data.erase({ channel: "#general" })).rejects.toThrow("not its name");
  expect((await data.erase({ channel: "" })).status).toBe(2);
  expect(await data.erase({ yes: false })).toEqual({
    status: 2,
    output: expect.stringContaining("add --yes"),
  });
  await expect(data.export({ out: whole })).rejects.toThrow("exists");
  await expect(data.export({ out, person: "Sam" })).rejects.toThrow("not a name");
  expect(existsSync(out)).toBe(false);
  expect((await data.export()).text).toBe(`${lines.join("\n")}\n`);
});
