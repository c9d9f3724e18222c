import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { Problem } from "../../src/base/problem.ts";
import { claimDataFolder, openStore } from "../../src/store/open.ts";
import { openSqliteDatabase } from "../../src/store/sqlite/database.ts";
import { storeContract } from "./contract.ts";
import { eventually, gate, newFolder, onDisk, open, startChild, times } from "./support.ts";

describe("the store's contract", () => {
  const dataDir = mkdtempSync(join(tmpdir(), "partyline-"));
  afterAll(() => rmSync(dataDir, { recursive: true }));
  storeContract(() => ({ dataDir }));
});

describe("the data folder", () => {
  test("is made for its owner alone", async () => {
    const dataDir = join(newFolder(), "new", "data");
    await open({ dataDir });
    const modes = ["", "partyline.db", "partyline.db-wal"].map(
      (name) => statSync(join(dataDir, name)).mode & 0o777,
    );
    expect(modes).toEqual([0o700, 0o600, 0o600]);
  });

  test.each([
    ["taken", "taken/data", /^The data folder .* cannot be written to: .*PARTY_DATA_DIR.*$/],
    ["partyline.db", "", /^The data folder .* damaged database: restore a backup.*$/],
  ])("with a stray file called %s is explained in one line", async (file, folder, explanation) => {
    const parent = newFolder();
    writeFileSync(join(parent, file), "Something else. ".repeat(100));
    const error = await openStore({ dataDir: join(parent, folder) }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(Problem);
    expect(error.message).toMatch(explanation);
  });

  test("takes one bot at a time, works beside it, and is free after kill -9", async () => {
    const dataDir = newFolder();
    const bot = startChild("work", { dataDir });
    await eventually(() => expect(bot.lines).not.toEqual([]));
    expect(() => claimDataFolder(dataDir)).toThrow("is running on");
    const { values, lists } = await open({ dataDir });
    for (let turn = 0; turn < 5; turn++)
      await values.update<number>("count:crash", (count = 0) => count + 1e6);
    await bot.kill();
    const appends = (await lists.read("log:crash")).length / 2;
    expect([appends, appends + 1]).toContain((await values.get<number>("count:crash"))! - 5e6);
    claimDataFolder(dataDir)();
    claimDataFolder(dataDir)();
  });

  test("when it cannot grow, says so and keeps all that was acknowledged", async () => {
    const dataDir = newFolder();
    const child = startChild("fill", { dataDir }, "ulimit -f 2000");
    await child.ended;
    const { saved, error, readable } = JSON.parse(child.lines[0]);
    expect(error).toMatch(/The data folder .* free/);
    expect(saved).toBeGreaterThan(5);
    expect(readable).toBe(saved);
    const { lists } = await open({ dataDir });
    expect(await lists.append("log:full", [{ value: "after" }])).toBe(saved + 1);
  });

  test("holds no trace of what was scrubbed", async () => {
    const dataDir = newFolder();
    const store = await open({ dataDir });
    await store.values.set("note:a", "private-1 ".repeat(2000));
    await store.lists.append("log:a", [{ value: "private-2" }, { value: "public" }]);
    await store.lists.append(
      "log:private-3/T",
      times(300, () => ({ value: "private-4" })),
    );
    expect(new Set(onDisk(dataDir).match(/private-\d/g)).size).toBe(4);
    await store.transfer.erase("private-3");
    expect(onDisk(dataDir)).not.toMatch(/private-[34]/);
    await store.values.delete("note:a");
    await store.lists.replace("log:a", 1, null);
    await store.scrub();
    expect(onDisk(dataDir).match(/private|public/g)).toEqual(["public"]);
  });
});

describe("a write that fails", () => {
  async function twoConnections() {
    const dataDir = newFolder();
    const [ours, theirs] = [await openSqliteDatabase(dataDir, 1), await openSqliteDatabase(dataDir, 1)];
    onTestFinished(() => ours.close().then(() => theirs.close()));
    await ours.transaction([], (query) => query("CREATE TABLE notes (text)"));
    const write = (text: string) =>
      ours.transaction([], (query) => query("INSERT INTO notes VALUES (?)", text));
    const saved = async () =>
      (await theirs.query<{ text: string }>("SELECT text FROM notes")).map(({ text }) => text);
    return { ours, theirs, write, saved };
  }

  test("inside Keyv is not acknowledged, nor a failed read taken for a missing key", async () => {
    const dataDir = newFolder();
    const [{ values }, other] = [await open({ dataDir }), await openSqliteDatabase(dataDir)];
    await other.transaction([], (query) => query("DROP TABLE party_values"));
    await other.close();
    await expect(values.set("note:1", 1)).rejects.toThrow("no such table");
    await expect(values.get("note:1")).rejects.toThrow("no such table");
  });

  test("at the end of a job leaves the wake, so the job is run again", async () => {
    const dataDir = newFolder();
    const [{ queue }, other] = [await open({ dataDir }), await openSqliteDatabase(dataDir)];
    onTestFinished(() => other.close());
    const changes = [
      "CREATE TRIGGER stuck BEFORE DELETE ON party_wakes BEGIN SELECT RAISE(ABORT, 'no'); END",
      "DROP TRIGGER stuck",
    ];
    const room = () => other.transaction([], (query) => query(changes.shift()!)).then(() => undefined);
    await queue.start({ room }, () => true);
    await queue.wake("room:1");
    await eventually(async () => expect([changes, await queue.depth()]).toEqual([[], 0]));
  });

  test("on a locked database does not stop later ones from being committed", async () => {
    const { theirs, write, saved } = await twoConnections();
    await theirs.transaction([], () => expect(write("refused")).rejects.toThrow("held by another program"));
    await write("kept");
    expect(await saved()).toEqual(["kept"]);
  });

  test("on a full disk takes with it only writes that are told so", async () => {
    const { ours, write, saved } = await twoConnections();
    await ours.query("PRAGMA max_page_count = 4");
    const texts = ["before", "x".repeat(100_000), "after"];
    const results = await Promise.allSettled(texts.map(write));
    expect(results[1]).toMatchObject({ reason: { message: expect.stringContaining("full disk") } });
    await write("later");
    expect(await saved()).toEqual([
      ...texts.filter((_, index) => results[index].status === "fulfilled"),
      "later",
    ]);
  });

  test("to leave the disk, because of a reader, says so", async () => {
    const { ours, theirs, write } = await twoConnections();
    const rows = theirs.snapshot(async function* (query) {
      yield await query("SELECT * FROM notes");
    });
    for await (const _ of rows) {
      await write("held");
      await expect(ours.scrub()).rejects.toThrow("a copy stays on disk");
    }
    await ours.scrub();
  });
});

test("wakes that are weeks away share one timer, and each runs on time", async () => {
  vi.useFakeTimers({ toFake: ["Date", "setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const { queue } = await open();
  const first = Date.now() + 30 * 86_400_000 + 123;
  const runs: [string, number][] = [];
  const held = gate();
  await queue.start({ idle: ({ key }) => (runs.push([key, Date.now()]), held.passed) }, () => true);
  await Promise.all(times(1000, (index) => queue.wake(`idle:${index}`, first + index * 1000)));
  expect(vi.getTimerCount()).toBe(1);
  await vi.advanceTimersByTimeAsync(120_000);
  vi.setSystemTime(first - 100_000);
  await vi.advanceTimersByTimeAsync(101_500);
  await nextTick();
  expect(runs).toEqual([
    ["idle:0", first],
    ["idle:1", first + 1000],
  ]);
});
