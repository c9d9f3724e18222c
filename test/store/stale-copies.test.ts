import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { openSqliteDatabase } from "../../src/store/sqlite/database.ts";
import type { Store } from "../../src/store/store.ts";
import { eventually, exported, newFolder, onDisk, open, times } from "./support.ts";

const lengths = (count: number, seed: number, max = 900) =>
  fc.sample(fc.nat(max), { numRuns: count, seed, unbiased: true });

const wordsOf = (index: number, length: number) => `<said-${index}>`.repeat(1 + length / 10);

/** Rows that grow and shrink make SQLite even out its pages. */
async function churn({ values, lists }: Store, count: number, seed: number) {
  await lists.append(
    "log:a",
    times(count, () => ({ value: "" })),
  );
  for (const round of [0, 1]) {
    const sizes = lengths(count, seed + round);
    const order = times(count, (index) => (index * 37 + round) % count);
    await Promise.all(
      order.flatMap((index) => [
        lists.replace("log:a", index + 1, wordsOf(index, sizes[index])),
        values.set(`note:${index}`, wordsOf(index, sizes[count - 1 - index])),
      ]),
    );
  }
}

const eraseOdd = ({ values, lists }: Store, count: number) =>
  Promise.all(
    times(count / 2, (half) => half * 2 + 1).flatMap((index) => [
      lists.replace("log:a", index + 1, null),
      values.delete(`note:${index}`),
    ]),
  );

const oddOnDisk = (dataDir: string) => [...new Set(onDisk(dataDir).match(/<said-\d*[13579]>/g))];

/** Writes into the unused middle of every page of rows, as SQLite does to a few. */
async function markEveryPage(dataDir: string) {
  const database = await openSqliteDatabase(dataDir);
  const pages = await database.query<{ pageno: number }>(
    "SELECT pageno FROM dbstat WHERE name IN ('party_values', 'party_items') AND pagetype = 'leaf'",
  );
  await database.close();
  const file = readFileSync(join(dataDir, "partyline.db"));
  for (const { pageno } of pages) {
    const page = file.subarray((pageno - 1) * 4096, pageno * 4096);
    // The first bytes of a row are its header and its key.
    const [from, to] = [Math.max(32, 8 + 2 * page.readUInt16BE(3)), page.readUInt16BE(5)];
    if (from < to) page.fill("stale", from, to);
  }
  writeFileSync(join(dataDir, "partyline.db"), file);
}

function moveClock(ms: number) {
  const now = Date.now.bind(Date);
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + ms);
  onTestFinished(() => clock.mockRestore());
}

test("a small store keeps no copy of a row that SQLite moved before it was erased", async () => {
  const dataDir = newFolder();
  const store = await open({ dataDir });
  await churn(store, 200, 15);
  await eraseOdd(store, 200);
  const kept = await exported(store);
  await store.scrub();
  expect(oddOnDisk(dataDir)).toEqual([]);
  expect(await exported(store)).toBe(kept);
});

test.each([0, 1, 7, 60])("no page of a store of %i rows keeps its unused bytes", async (count) => {
  const dataDir = newFolder();
  const before = await open({ dataDir });
  await churn(before, count, count);
  await before.close();
  await markEveryPage(dataDir);
  expect(onDisk(dataDir)).toContain("stale");
  await (await open({ dataDir })).scrub();
  expect(onDisk(dataDir)).not.toContain("stale");
});

test("a larger store clears them later, between other writes and over restarts, and loses nothing", async () => {
  const dataDir = newFolder();
  const reopen = async () => {
    const store = await open({ dataDir });
    await store.queue.start({}, () => true);
    return store;
  };
  let store = await reopen();
  await churn(store, 800, 1);
  await eraseOdd(store, 800);
  await store.scrub();
  const kept = await exported(store);
  await store.close();
  expect(oddOnDisk(dataDir)).not.toEqual([]);
  await markEveryPage(dataDir);
  const { size } = statSync(join(dataDir, "partyline.db"));

  moveClock(60_000);
  store = await reopen();
  for (let turn = 0; turn < 3; turn++) await store.checkWrite();
  expect(await exported(store)).toBe(kept);
  expect(await store.values.keys("")).toHaveLength(400);
  await store.close();
  expect(onDisk(dataDir)).toContain("stale");

  store = await reopen();
  let writes = 0;
  await eventually(async () => {
    await store.lists.append("log:b", [{ value: ++writes }]);
    await store.values.set(
      `note:${(writes % 400) * 2}`,
      await store.values.get(`note:${(writes % 400) * 2}`),
    );
    expect(onDisk(dataDir).includes("stale")).toBe(false);
  });
  expect(oddOnDisk(dataDir)).toEqual([]);
  expect(await store.lists.read("log:b")).toHaveLength(writes);
  await store.lists.drop("log:b");
  expect(await exported(store)).toBe(kept);
  expect(statSync(join(dataDir, "partyline.db")).size).toBeLessThan(size * 1.1);
});

test.each([60, 800])(
  "a store of %i rows clears them though the process died before it scrubbed",
  async (count) => {
    const dataDir = newFolder();
    const before = await open({ dataDir });
    await churn(before, count, 1);
    await before.oweScrub();
    await eraseOdd(before, count);
    await before.close();
    await markEveryPage(dataDir);
    expect(onDisk(dataDir)).toContain("stale");

    moveClock(60_000);
    await (await open({ dataDir })).queue.start({}, () => true);
    await eventually(() => expect(onDisk(dataDir).includes("stale")).toBe(false));
    expect(oddOnDisk(dataDir)).toEqual([]);
  },
);
