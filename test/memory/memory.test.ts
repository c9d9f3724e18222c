import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { erasureParts } from "../../src/app/stored-kinds.ts";
import { estimateTokens } from "../../src/base/wording.ts";
import { erasePerson } from "../../src/core/erasure/person.ts";
import { Actions } from "../../src/memory/actions.ts";
import { Memory } from "../../src/memory/memory.ts";
import { briefLine, recall } from "../../src/memory/recall.ts";
import { WordIndex } from "../../src/memory/word-index.ts";
import { openStore } from "../../src/store/open.ts";
import { forget, newPlace, priya, tom } from "./rooms.ts";

const dataDir = mkdtempSync(join(tmpdir(), "partyline-"));
let store, memory;
beforeAll(async () => {
  store = await openStore({ dataDir });
  memory = new Memory(store);
});
afterAll(async () => {
  await store.close();
  rmSync(dataDir, { recursive: true });
});

const fact = (text, more = {}) => ({ type: "fact", text, ...more });
const briefOn = async (place, topic, party?) =>
  memory.brief(place, await memory.pick(place, { party, topic }));
const onDisk = (text) =>
  readdirSync(dataDir, { withFileTypes: true }).some(
    (file) => file.isFile() && readFileSync(join(dataDir, file.name)).includes(text),
  );
const chatter = (count) =>
  Array.from({ length: count }, (_, n) => fact(`The team talked about the ticket numbered ${n}`));

test("every party reads the channel's entries, and only its own besides", async () => {
  const place = newPlace();
  await memory.add(place, [fact("We run Postgres"), { type: "moment", text: "Mary won", party: "team" }]);
  expect(await briefOn({ ...place, thread: "other" }, "", "team")).toMatch(/Postgres\n.*Mary won/);
  expect(await briefOn(place, "Mary", "club")).toMatch(/^- \(fact, [\d-]+\) We run Postgres$/);
});

test("nothing leaves a channel, a workspace, a platform or a private thread", async () => {
  const channel = newPlace();
  const secret = { ...channel, privacy: "private-thread" };
  await memory.add(channel, [fact("for the channel")]);
  await memory.add(secret, [fact("for the thread")]);
  expect(await memory.brief(channel, [1, 2])).not.toContain("thread");
  for (const other of [{ channel: "C" }, { workspace: "X" }, { platform: "p" }]) {
    expect(await memory.brief({ ...channel, ...other }, [1, 2])).toBe("");
  }
});

test("among 10,000 entries, a short brief holds an old relevant one, its correction and the newest", async () => {
  const place = newPlace();
  const old = [
    fact("Invoices are exported on Fridays"),
    fact("数据库迁移由小王负责"),
    fact("Invoices are now exported daily"),
  ];
  await memory.add(place, [...old, ...chatter(10_000)]);
  const brief = await briefOn(place, "What happens on Friday?");
  expect(brief).toMatch(/on Fridays\n.*exported daily\n[^]*9999$/);
  expect(estimateTokens(brief)).toBeLessThan(650);
  expect(await briefOn(place, "谁负责迁移？")).toContain("小王");
});

test("a brief keeps to its size and to the order in which things were learned", () => {
  fc.assert(
    fc.property(
      fc.array(fc.lorem({ maxCount: 40 }), { maxLength: 60, size: "max" }),
      fc.string(),
      (texts, topic) => {
        const entries = texts.map((text, index) => fact(text, { id: index + 1, at: 0 }));
        const picked = recall(entries, topic, new WordIndex().catchUp(entries));
        expect(picked.length > 0).toBe(texts.length > 0);
        expect(picked.reduce((sum, entry) => sum + estimateTokens(briefLine(entry)), 0)).toBeLessThanOrEqual(
          600,
        );
        expect(picked).toEqual(picked.toSorted((a, b) => a.id - b.id));
      },
    ),
    { numRuns: 30 },
  );
});

test("a brief stays the same as entries are added, and loses what another process forgets", async () => {
  const place = newPlace();
  await memory.add(place, [fact("The code name is BLUEHERON"), fact("We ship weekly")]);
  const before = await memory.brief(place, [1, 2]);
  await memory.add(place, [fact("A later one")]);
  expect(await memory.brief(place, [2, 1])).toBe(before);
  expect(onDisk("BLUEHERON")).toBe(true);

  await forget(store, place, [1, 99]);
  expect(await memory.brief(place, [1, 2])).toBe(before.split("\n")[1]);
  expect(onDisk("BLUEHERON")).toBe(false);
});

test("forgetting all empties the disk, and no id is used again", async () => {
  const place = newPlace();
  await memory.add(place, [fact("REDKITE"), fact("two")]);
  await forget(store, place, "all");
  expect(onDisk("REDKITE")).toBe(false);
  expect(await memory.add(place, [fact("three")])).toMatchObject([{ id: 3 }]);
  expect(await memory.brief(place, [1, 2])).toBe("");
});

test("while memory is off nothing is written or read, in private threads too", async () => {
  const place = newPlace();
  await memory.add(place, [fact("before")]);
  await memory.setOn(place, false);
  expect(await memory.add(place, [fact("during")])).toEqual([]);
  expect(await memory.pick(place, { topic: "before" })).toEqual([]);
  expect(await memory.brief(place, [1])).toBe("");
  expect(await memory.isOn({ ...place, privacy: "private-thread" })).toBe(false);
  await memory.setOn(place, true);
  expect(await briefOn(place, "")).toMatch(/^.* before$/);
});

test("writers side by side lose nothing, and a party's file imports once", async () => {
  const place = newPlace();
  const memlog = [{ type: "moment", text: "Vex  gave\nin", party: "crew" }];
  const writes = [[fact("a")], memlog, [fact("b")], memlog].map((entries) =>
    new Memory(store).add(place, entries),
  );
  await Promise.all(writes);
  expect((await memory.list(place)).map(({ id, text }) => `${id} ${text}`)).toEqual([
    "1 a",
    "2 Vex gave in",
    "3 b",
  ]);
  await expect(memory.add(place, [fact("x".repeat(2001))])).rejects.toThrow("2,000 characters");
});

test("erasing a person takes what they said and what they own, in private threads too", async () => {
  const place = newPlace();
  const secret = { ...place, privacy: "private-thread" };
  await memory.add(place, [fact("hers", { people: [priya.id] }), fact("his", { people: [tom.id] })]);
  await memory.add(secret, [{ type: "action", text: "her task", owner: priya }]);
  await erasePerson(erasureParts(store), priya.id);
  expect(await memory.list(place)).toMatchObject([{ text: "his" }]);
  expect(await memory.list(secret)).toEqual([]);
});

test("action items are listed by date, reach the brief while open, and close once", async () => {
  const place = newPlace();
  const actions = new Actions(memory);
  await memory.add(place, [
    { type: "action", text: "Tidy up" },
    { type: "action", text: "Rotate keys", owner: tom, due: "2027-02-01" },
  ]);
  await memory.add(place, chatter(100));
  expect((await actions.open(place)).map(({ id }) => id)).toEqual([2, 1]);
  expect(await briefOn(place, "")).toContain("owner Tom, due 2027-02-01) Rotate keys");

  expect(await actions.close(place, 2)).toMatchObject({ text: "Rotate keys", done: true });
  expect(await actions.close(place, 2)).toBeUndefined();
  expect(await actions.close(place, 3)).toBeUndefined();
  expect(await briefOn(place, "keys")).not.toContain("Rotate");
});
