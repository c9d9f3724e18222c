import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Rooms } from "../../src/core/log/rooms.ts";
import { createWorld, eventually, voicesOf } from "../scenarios/world.ts";
import { FIXTURES, scriptModel } from "./released.ts";
import { newFolder, open } from "./support.ts";
import { visit } from "./visit.ts";

const DAY = 86_400_000;

/** The real bot on a copy of what a release wrote, so long after it was written. */
async function botOn(fixture: string, laterMs: number) {
  const dataDir = newFolder();
  writeFileSync(
    join(dataDir, "partyline.db"),
    brotliDecompressSync(readFileSync(new URL(fixture, FIXTURES))),
  );
  const store = await open({ dataDir });
  const stored = new Rooms(store.lists);
  const rooms = await Promise.all(
    (await store.lists.names("room:")).map(async (key) => (await stored.read(key))!),
  );
  await store.close();
  rooms.sort((a, b) => a.opened.at - b.opened.at);

  vi.useFakeTimers({ toFake: ["Date"], now: rooms.at(-1)!.activeAt + laterMs, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const world = await createWorld(["web"], { env: { PARTY_DATA_DIR: dataDir } });
  onTestFinished(() => world.close());
  scriptModel(world.model);
  const { channel } = rooms[0].place;
  const told = async (text: string) => (await world.answer({ channel }, text)).text;
  // Until the old posts have come in, they would pass for answers.
  await world.chat.command({ channel }, "Sam", "who");
  await world.posted({ channel }, /No room is open/);
  return { world, rooms, told, spots: rooms.map(({ place: { thread } }) => ({ channel, thread })) };
}

// These move the clock of the whole process, so they run one at a time.
describe.each(readdirSync(FIXTURES).filter((name) => /(?<!-formats)\.db\.br$/.test(name)))(
  "the data in %s",
  (fixture) => {
    test("is all there, and its open rooms go on where they stood", async () => {
      const { world, rooms, told, spots } = await botOn(fixture, 60_000);
      const { chat, model, posted } = world;
      const [ended, talk, review, meeting, retro] = spots;
      expect(rooms.map(({ status, setup }) => `${status} ${setup.format}`)).toEqual([
        "ended chat",
        "open chat",
        "open review",
        "open meeting",
        "open retro",
      ]);
      for (const [command, kept] of Object.entries({
        list: /lighthouse.*Keeper and .*Vex/,
        settings: /Rule 1: No talk of rewrites/,
        memory: /by Sam\) we deploy on Tuesdays/,
        actions: /add a rollback button \(Sam, due/,
        schedules: /lighthouse.*Monday.*Europe\/Lisbon.*the week's risks/,
        timezone: /Europe\/Lisbon/,
        records: /^- [\d-]+, Dana: /,
      }))
        expect(await told(command)).toMatch(kept);
      const { records, ledger } = world.services();
      const { place, opened } = rooms[0];
      expect((await records.get(place, opened.at))!.keepsake).toContain(world.turnsIn(ended)[0].text);
      expect((await ledger.room(place, opened.at)).dollars).toBeGreaterThan(0);
      const files = world.postsIn(ended).flatMap((post) => post.files ?? []);
      expect(files.filter(({ text }) => text.includes("Dana"))).toHaveLength(2);
      await world.settled();
      expect(model.requests).toEqual([]);

      const earlier = world.turnsIn(talk)[0].text;
      await world.say(talk, "Lee", "@Keeper and back?");
      for (const words of [
        "It leaves at nine.",
        earlier,
        "deploy on Tuesdays",
        "No talk of rewrites",
        "Minds the lighthouse",
      ])
        expect(voicesOf(world)[0].text).toContain(words);

      const mended = "--- a/a.js\n+++ b/a.js\n@@ -1 +1 @@\n-parse(input);\n+read(input);\n";
      await world.say(review, "Sam", "and now?", { files: [{ name: "b.diff", bytes: mended }] });
      await posted(review, /1 fixed, 0 still open/);

      await chat.press(
        await posted(meeting, /Deadlock/),
        "Add a fact",
        "Sam",
        "The contract forbids metering.",
      );
      await posted(meeting, /Consensus · A: Seats/);

      await visit(world, retro).press("Close writing", "Sam");
      await posted(retro, /Nobody dares to refuse a deploy/);
      await posted(retro, /2 notes/);
      await world.settled();
      await world.say(talk, "Lee", "@Party end");
      const opener = world.postsIn(talk).find(({ text }) => text.includes("Ended by Lee"));
      expect(opener).toMatchObject({ text: expect.stringContaining("Keeper"), buttons: ["Reopen"] });
      expect(world.faults()).toEqual([]);
    });

    test("opened a year on, has its rooms wrapped up and its reminder posted", async () => {
      const { world, told, spots } = await botOn(fixture, 365 * DAY);
      await world.posted({ channel: spots[0].channel }, /is due.*rollback button/);
      await eventually(async () => expect((await told("records")).split("\n")).toHaveLength(5));
      await world.settled();
      expect(await world.roomAt(spots[0])).toBeUndefined();
      expect(await told("memory")).toContain("we deploy on Tuesdays");
      expect(world.faults()).toEqual([]);
    });
  },
);
