import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { describe, expect, onTestFinished, test } from "vitest";
import { migrate, type Migration, MIGRATIONS } from "../../src/store/migrations.ts";
import { openStore } from "../../src/store/open.ts";
import { openSqliteDatabase } from "../../src/store/sqlite/database.ts";
import { exported, fileOf, newFolder, open } from "./support.ts";
import { AS_EXPORTED, FORMAT_1 } from "./transfer-contract.ts";

async function folderInFormat1() {
  const dataDir = newFolder();
  const store = await openStore({ dataDir });
  await store.transfer.import(fileOf(FORMAT_1));
  await store.close();
  return dataDir;
}

describe("the stored format", () => {
  const add =
    (amount: number): Migration =>
    async (query) => {
      await query("UPDATE party_counters SET total = total * 10 + ?", amount);
    };

  test("new steps run once and in order, or not at all if one fails", async () => {
    const database = await openSqliteDatabase(await folderInFormat1());
    onTestFinished(() => database.close());
    const total = async () =>
      (await database.query<{ total: number }>("SELECT total FROM party_counters"))[0].total;
    const broken: Migration = () => Promise.reject(new Error("no"));
    await expect(migrate(database, [...MIGRATIONS, add(1), broken])).rejects.toThrow("no");
    expect(await total()).toBe(0.5);
    await migrate(database, [...MIGRATIONS, add(1), add(2)]);
    await migrate(database, [...MIGRATIONS, add(1), add(2)]);
    expect(await total()).toBe(62);
  });

  test("a folder from a newer release is refused, untouched", async () => {
    const dataDir = await folderInFormat1();
    const newer = await openSqliteDatabase(dataDir);
    await migrate(newer, [...MIGRATIONS, add(1)]);
    await newer.close();
    const before = readFileSync(join(dataDir, "partyline.db"));
    await expect(openStore({ dataDir })).rejects.toThrow("upgrade Partyline");
    expect(readFileSync(join(dataDir, "partyline.db")).equals(before)).toBe(true);
  });
});

test.each([
  ["slack/T1/C1", "https://a.slack.com/archives/C1/p2000?thread_ts=1.000&cid=C1", "1.000"],
  ["slack/T1/C1", "https://a.slack.com/archives/C1/p2000", "2"],
  ["discord/7/8", "https://discord.com/channels/7/9/2", "9"],
  ["discord/7/8", "https://discord.com/channels/7/8/2", "2"],
  ["discord/dm/8", "https://discord.com/channels/@me/8/2", "8"],
  ["web/local/8", "http://127.0.0.1:1/#/8/9/2", "9"],
])("a fact that format 1 kept in %s from %s knows its thread", async (path, link, thread) => {
  const store = await open();
  const fact = { id: 1, type: "fact", text: "x", messageId: "2", link };
  const rows = [
    { type: "partyline", format: 1 },
    { type: "item", key: `memory:${path}`, seq: 1, value: [fact] },
    { type: "end", rows: 1 },
  ];
  await store.transfer.import(fileOf(rows.map((row) => JSON.stringify(row)).join("\n")));
  expect(await store.lists.read(`memory:${path}`)).toEqual([{ seq: 1, value: [{ ...fact, thread }] }]);
});

describe("an export file", () => {
  const lines = FORMAT_1.split("\n");
  const without = (text: string) => lines.filter((line) => !line.includes(text)).join("\n");

  test("is read the same with a byte-order mark, CRLF and blank lines, a byte at a time", async () => {
    const store = await open();
    const bytes = Buffer.from(`\ufeff${lines.join("\r\n\r\n").trimEnd()}`);
    await store.transfer.import(Readable.from(Array.from(bytes, (byte) => Buffer.of(byte))));
    expect(await exported(store)).toBe(AS_EXPORTED);
  });

  test.each([
    ["is empty", "", "cut short"],
    ["has no end", without('"end"'), "cut short"],
    ["stops inside a line", FORMAT_1.slice(0, -5), "is damaged"],
    ["lacks an item", without('"seq":1'), "missing or out of order"],
    ["lacks a counter", without('"counter"'), "missing or out of order"],
    ["lacks a field", FORMAT_1.replace(',"value":', ',"other":'), "Line 2 of the export is damaged"],
    ["goes on after its end", FORMAT_1 + FORMAT_1, "is damaged"],
    ["is something else", "name,age\n", "not a Partyline export"],
    ["is UTF-16", Buffer.from(`\ufeff${FORMAT_1}`, "utf16le"), "save it as UTF-8"],
    ["is from a newer release", FORMAT_1.replace('"format":1', '"format":999'), "upgrade Partyline"],
  ])("that %s imports nothing", async (_, content, explanation) => {
    const store = await open();
    const empty = await exported(store);
    await expect(store.transfer.import(fileOf(content))).rejects.toThrow(explanation);
    expect(await exported(store)).toBe(empty);
  });
});
