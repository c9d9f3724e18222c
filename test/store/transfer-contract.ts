import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { FORMAT_VERSION } from "../../src/store/migrations.ts";
import type { Store } from "../../src/store/store.ts";
import { exported, fileOf, open, times } from "./support.ts";

export const FORMAT_1 = readFileSync(new URL("fixtures/format-1.jsonl", import.meta.url), "utf8");
/** Its rows are the same in every format. */
export const AS_EXPORTED = FORMAT_1.replace('"format":1', `"format":${FORMAT_VERSION}`);

async function fill(store: Store, path: string) {
  await store.values.set(`settings:${path}`, { path, text: "line\u2028break 🎉" });
  await store.lists.append(`room:${path}/T1`, [{ id: "m1", value: path }, { value: null }]);
  await store.counters.add([{ key: `spend:${path}/day`, amount: 0.1 }]);
  await store.queue.wake(`room:${path}/T1`, 4e12);
}

export function transferContract(stores: () => [Store, Store]) {
  describe("transfer", () => {
    test("everything moves here from SQLite, and lists carry on where they were", async () => {
      const [source, [target]] = [await open(), stores()];
      await fill(source, "slack/W/C1");
      await source.lists.append(
        "log:long",
        times(400, (value) => ({ value })),
      );
      await Promise.all(times(200, (index) => source.values.set(`many:${index}`, index)));
      const text = await exported(source);
      expect(await target.transfer.import(fileOf(text))).toBe(605);
      expect(await exported(target)).toBe(text);
      expect(await target.values.get("many:199")).toBe(199);
      expect(await target.lists.append("room:slack/W/C1/T1", [{ id: "m1", value: 1 }])).toBeUndefined();
      expect(await target.lists.append("room:slack/W/C1/T1", [{ value: 1 }])).toBe(3);
    });

    test("an export in format 1 is read whole", async () => {
      const [store] = stores();
      await store.transfer.import(fileOf(FORMAT_1));
      expect(await exported(store)).toBe(AS_EXPORTED);
    });

    test("a channel is exported and erased without its neighbours", async () => {
      const [[store], alone, others] = [stores(), await open(), await open()];
      for (const each of [store, alone]) await fill(each, "slack/W/C1");
      for (const each of [store, others]) {
        for (const path of ["slack/W/C10", "slack/W/C1-a", "slack/W", "web/slack/W/C1"])
          await fill(each, path);
        await each.values.set("no kind", 1);
      }
      expect(await exported(store, "slack/W/C1")).toBe(await exported(alone));
      expect(await store.transfer.erase("slack/W/C1")).toBe(3);
      expect(await exported(store)).toBe(await exported(others));
    });

    test("an export shows one moment, while writing goes on", async () => {
      const [store] = stores();
      await fill(store, "slack/W/C1");
      const before = await exported(store);
      let text = "";
      for await (const line of store.transfer.export()) {
        text += line;
        if (line.includes("settings:")) await store.lists.append("room:slack/W/C1/T1", [{ value: "later" }]);
      }
      expect(text).toBe(before);
    });

    test("an import that meets a stored key changes nothing", async () => {
      const [source, [target]] = [await open(), stores()];
      await fill(source, "slack/W/C1");
      await target.counters.add([{ key: "spend:slack/W/C1/day", amount: 7 }]);
      const before = await exported(target);
      await expect(target.transfer.import(fileOf(await exported(source)))).rejects.toThrow(
        '"spend:slack/W/C1/day" is already stored',
      );
      expect(await exported(target)).toBe(before);
    });
  });
}
