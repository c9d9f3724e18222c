import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Store } from "../../src/store/store.ts";
import { gate, times } from "./support.ts";

/** `stores` gives two connections to the same data, which start each test empty. */
export function dataContract(stores: () => [Store, Store]) {
  test("a read within a size gives every item, and the oldest large ones without their large field", async () => {
    const [{ lists }] = stores();
    const large = (text: string) => ({ text, files: ["a".repeat(60_000)] });
    const values = [
      large("one ? $1 '"),
      { files: ["small"] },
      { text: "b".repeat(60_000) },
      large("\0"),
      large("\0"),
    ];
    await lists.append(
      "log:large",
      values.map((value) => ({ value })),
    );
    const read = async (after: number, mostBytes: number) =>
      (await lists.readWithin("log:large", { after, field: "files", mostBytes })).map(({ value }) => value);
    expect(await read(0, 250_000)).toEqual(values);
    expect(await read(0, 130_000)).toEqual([{ ...values[0], files: null }, ...values.slice(1)]);
    expect(await read(3, 70_000)).toEqual([{ text: expect.any(String), files: null }, values[4]]);
  });

  describe("values", () => {
    test("any JSON comes back as it went in", async () => {
      const [a, b] = stores();
      const examples: [unknown][] = [[":base64:AA"], ["\0 \ud800 ? $1 '"], [null], [false], [0], [""]];
      const json = fc.jsonValue({ stringUnit: "binary" }) as fc.Arbitrary<unknown>;
      await fc.assert(
        fc.asyncProperty(json, async (value) => {
          await a.values.set("any:thing", value);
          expect(JSON.stringify(await b.values.get("any:thing"))).toBe(JSON.stringify(value));
        }),
        { numRuns: 40, examples },
      );
    });

    test("keys are found by a literal prefix, until deleted", async () => {
      const [{ values }] = stores();
      const long = `k:a_/${"x".repeat(400)}`;
      for (const key of ["k:a_/1", "k:a_/🎉", "k:a_/3", long, "k:ab/1", "k:A_/1"]) await values.set(key, 1);
      await values.delete("k:a_/1");
      await values.update("k:a_/3", () => undefined);
      expect(await values.keys("k:a_/")).toEqual([long, "k:a_/🎉"]);
      expect(await values.get("k:a_/1")).toBeUndefined();
    });

    test("no update is lost, and one that throws harms no other", async () => {
      const both = stores();
      const results = await Promise.allSettled(
        times(40, (index) =>
          both[index % 2].values.update<number>("n:1", (count = 0) => {
            if (index === 7) throw new Error("no");
            return count + 1;
          }),
        ),
      );
      expect(results.filter(({ status }) => status === "rejected")).toHaveLength(1);
      expect(await both[0].values.get("n:1")).toBe(39);
    });

    test("transient values are updated one at a time", async () => {
      const [{ transient }] = stores();
      await Promise.all(times(10, () => transient.update<number>("pace:1", (count = 0) => count + 1)));
      expect(await transient.update("pace:1", (count) => count)).toBe(10);
      await transient.update("pace:1", () => undefined);
      expect(await transient.update("pace:1", (count) => count)).toBeUndefined();
    });
  });

  describe("lists", () => {
    test("racing writers get numbers without gaps, and each id once", async () => {
      const both = stores();
      const numbers = await Promise.all(
        times(40, (index) => both[index % 2].lists.append("log:1", [{ id: `${index >> 1}`, value: index }])),
      );
      const expected = times(20, (index) => index + 1);
      expect(numbers.filter((seq) => seq !== undefined).sort((a, b) => a - b)).toEqual(expected);
      expect((await both[0].lists.read("log:1")).map(({ seq }) => seq)).toEqual(expected);
    });

    test("an append that is refused or fails adds nothing and wakes nothing", async () => {
      const [{ lists, queue }] = stores();
      const item = (id: string, value: unknown = 1) => ({ id, value });
      await lists.append("log:1", [item("a")]);
      expect(await lists.append("log:1", [item("b"), item("a")], { wake: true })).toBeUndefined();
      expect(await lists.append("log:1", [item("c"), item("c")], { wake: true })).toBeUndefined();
      await expect(lists.append("log:1", [item("d"), item("e", 1n)], { wake: true })).rejects.toThrow(
        "BigInt",
      );
      expect(await lists.read("log:1")).toEqual([{ seq: 1, id: "a", value: 1 }]);
      expect(await queue.depth()).toBe(0);
    });

    test("ranges, replacing and dropping", async () => {
      const [{ lists }] = stores();
      const read = async (range: object) => (await lists.read("log:1", range)).map(({ value }) => value);
      await lists.append(
        "log:1",
        times(5, (index) => ({ id: `m${index + 1}`, value: index + 1 })),
      );
      await lists.append("log:2", [{ value: 1 }]);
      expect(await read({ after: 1, upTo: 3 })).toEqual([2, 3]);
      expect(await read({ upTo: 4, last: 2 })).toEqual([3, 4]);
      expect(await read({ after: 4, upTo: Infinity })).toEqual([5]);
      expect(await read({ last: 0 })).toEqual([]);
      await lists.replace("log:1", 5, "gone");
      expect(await lists.read("log:1", { last: 1 })).toEqual([{ seq: 5, id: "m5", value: "gone" }]);
      expect(await lists.names("log:")).toEqual(["log:1", "log:2"]);
      await lists.drop("log:1");
      expect(await lists.append("log:1", [{ value: 1 }, { value: 2 }], { mayStart: false })).toBeUndefined();
      expect(await lists.append("log:2", [{ value: 1 }], { mayStart: false })).toBeGreaterThan(1);
      expect(await lists.names("log:")).toEqual(["log:2"]);
      expect(await lists.append("log:1", [{ id: "m1", value: 1 }])).toBe(1);
    });
  });

  describe("counters", () => {
    test("racing reservations never pass a limit, and a refused one adds nothing", async () => {
      const both = stores();
      const changes = [
        { key: "spend:room", amount: 0.25 },
        { key: "spend:month", amount: 0.25, limit: 2 },
      ];
      const refusals = await Promise.all(
        times(20, (index) => both[index % 2].counters.add(index % 3 ? changes : changes.toReversed())),
      );
      expect(refusals.filter(Boolean)).toEqual(times(12, () => "spend:month"));
      expect(await both[0].counters.read(["spend:room", "spend:never", "spend:month"])).toEqual([2, 0, 2]);
    });

    test("a refund is taken over the limit, and NaN never", async () => {
      const [{ counters }] = stores();
      await counters.add([
        { key: "spend:a", amount: 5 },
        { key: "other:a", amount: 1 },
      ]);
      expect(await counters.add([{ key: "spend:a", amount: -1, limit: 2 }])).toBeUndefined();
      await expect(counters.add([{ key: "spend:a", amount: NaN }])).rejects.toThrow("NaN");
      expect(await counters.read(["spend:a"])).toEqual([4]);
      await counters.drop("spend:");
      expect(await counters.read(["spend:a", "other:a"])).toEqual([0, 1]);
    });
  });

  describe("locks", () => {
    test("keep other holders out, also after one has thrown", async () => {
      const both = stores();
      await expect(both[0].lock("n:1", () => Promise.reject(new Error("no")))).rejects.toThrow("no");
      await Promise.all(
        times(16, (index) => {
          const store = both[index % 2];
          const add = async () => store.values.set("n:1", ((await store.values.get<number>("n:1")) ?? 0) + 1);
          return store.lock("n:1", add);
        }),
      );
      expect(await both[0].values.get("n:1")).toBe(16);
    });

    test("a hundred can be held at once while the store is used", async () => {
      const [store] = stores();
      const all = gate();
      let holders = 0;
      await Promise.all(
        times(100, (index) =>
          store.lock(`many:${index}`, async () => {
            await store.values.set(`many:${index}`, index);
            if (++holders === 100) all.release();
            await all.passed;
          }),
        ),
      );
      expect(await store.values.keys("many:")).toHaveLength(100);
    });
  });
}
