import { execa } from "execa";
import { expect, test } from "vitest";
import { regimeAfter, ROOMY } from "../../src/cli/small-heap.ts";

const url = (path: string) => JSON.stringify(new URL(`../../src/${path}`, import.meta.url).href);

test("the young space keeps its size under load, also after a thread has started", async () => {
  const program = `
    import { once } from "node:events";
    import { setImmediate } from "node:timers/promises";
    import { getHeapSpaceStatistics } from "node:v8";
    import { Worker } from "node:worker_threads";
    const { keepHeapSmall, followHeap } = await import(${url("cli/small-heap.ts")});
    const kept = [];
    const keep = (count) => { while (count--) kept.push({ count }); };
    const size = () => getHeapSpaceStatistics().find(({ space_name }) => space_name === "new_space").space_size;
    const before = size();
    keepHeapSmall();
    await once(new Worker("", { eval: true, execArgv: [] }), "online");
    let loaded = 0;
    for (let part = 0; part < 50; part++) { keep(30_000); loaded = Math.max(loaded, size()); }
    followHeap();
    let busy = 0;
    for (let turn = 0; turn < 500; turn++) busy = Math.max(busy, await setImmediate(keep(3_000)).then(size));
    console.log(JSON.stringify([before, loaded, busy]));`;
  const { stdout, stderr } = await execa(process.execPath, [
    "--import=tsx",
    "--input-type=module",
    "-e",
    program,
  ]);

  const [before, loaded, busy] = JSON.parse(stdout);
  // V8 names any flag that it no longer knows.
  expect(stderr).toBe("");
  // Left alone it grows at least fourfold, to 32 MB or more.
  expect(loaded).toBeLessThan(3 * before);
  expect(busy).toBeGreaterThan(8_000_000);
  expect(busy).toBeLessThan(24_000_000);
});

const growthAt = (sizes: number[]) => {
  let regime = ROOMY;
  return sizes.map((size) => (regime = regimeAfter(regime, size)).growingPercent);
};

test("the heap is tightened before the process reaches 250 MB, and not loosened by what that saves", () => {
  expect(growthAt([150, 210, 215, 200, 230, 215, 200, 190, 200, 170])).toEqual([
    50, 50, 20, 20, 10, 10, 10, 20, 20, 50,
  ]);
  expect(growthAt([240, 120])).toEqual([10, 50]);
});
