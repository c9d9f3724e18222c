import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { eventually, gate, type Location, open, startChild, times } from "./support.ts";

const all = () => true;

export function queueContract(location: () => Location) {
  describe("queue", () => {
    test("a wake during a job reaches it, and is kept for one more run", async () => {
      const { queue, lists } = await open(location());
      const seen: number[] = [];
      const first = gate();
      let heard = 0;
      await queue.start(
        {
          async room({ key, onWake }) {
            onWake(() => heard++);
            seen.push((await lists.read(key)).length);
            return first.passed;
          },
        },
        all,
      );
      await lists.append("room:1", [{ value: 1 }], { wake: true });
      await eventually(() => expect(seen).toEqual([1]));
      await lists.append("room:1", [{ value: 2 }], { wake: true });
      await lists.append("room:1", [{ value: 3 }], { wake: true });
      await eventually(() => expect(heard).toBe(2));
      expect([seen, await queue.depth()]).toEqual([[1], 1]);
      first.release();
      await eventually(async () => expect(await queue.depth()).toBe(0));
      expect(seen).toEqual([1, 3]);
    });

    test("a job runs at its time, again when it asks, and again after throwing", async () => {
      const { queue } = await open(location());
      const runs: number[] = [];
      await queue.start(
        {
          async timer() {
            runs.push(Date.now());
            if (runs.length === 2) throw new Error("no");
            return runs.length === 1 ? Date.now() : undefined;
          },
        },
        all,
      );
      const at = Date.now() + 50;
      await queue.wake("timer:1", at);
      await queue.wake("timer:1", at + 3_600_000);
      await eventually(() => expect(runs).toHaveLength(3));
      expect(runs[0]).toBeGreaterThanOrEqual(at);
    });

    test("a hundred long jobs run side by side, and keys that are not ours are left", async () => {
      const [{ queue, lists }, other] = [await open(location()), await open(location())];
      const started: string[] = [];
      const end = gate();
      await Promise.all(
        ["room:theirs", "constructor:1", ...times(100, (n) => `room:${n}`)].map((key) => queue.wake(key)),
      );
      await queue.start(
        {
          async room({ key }) {
            await lists.append(key, [{ value: 1 }]);
            started.push(key);
            return end.passed;
          },
        },
        (key) => key !== "room:theirs",
      );
      await eventually(() => expect(started).toHaveLength(100));
      end.release();
      await eventually(async () => expect(await other.queue.depth()).toBe(2));
      expect(started.toSorted()).toEqual(times(100, (n) => `room:${n}`).sort());
    });

    test("draining waits for jobs, but not for ever, and the next start takes them up", async () => {
      const before = await open(location());
      const events: string[] = [];
      await before.queue.start(
        {
          async room({ key, closing }) {
            events.push("started");
            await (key === "room:stuck" ? gate().passed : once(closing, "abort"));
            events.push("wound down");
            return undefined;
          },
        },
        all,
      );
      await Promise.all([before.queue.wake("room:polite"), before.queue.wake("room:stuck")]);
      await eventually(() => expect(events).toHaveLength(2));
      await before.queue.drain(20);
      await before.queue.wake("room:late");
      await before.close();
      expect(events).toEqual(["started", "started", "wound down"]);

      const resumed: string[] = [];
      const { queue } = await open(location());
      await queue.start({ room: async ({ key }) => void resumed.push(key) }, all);
      await eventually(() => expect(resumed.toSorted()).toEqual(["room:late", "room:polite", "room:stuck"]));
    });

    test("kill -9 loses nothing acknowledged, and frees the job and the lock", async () => {
      const child = startChild("work", location());
      const store = await open(location());
      await eventually(() => expect(child.lines.length).toBeGreaterThan(20));
      let locked = false;
      const lock = store.lock("lock:crash", async () => (locked = true));
      const written = child.lines.length;
      await eventually(() => expect(child.lines.length).toBeGreaterThan(written + 20));
      expect(locked).toBe(false);
      await child.kill();
      await lock;

      const { length } = await store.lists.read("log:crash");
      expect(length).toBeGreaterThanOrEqual(Number(child.lines.at(-1)) + 1);
      expect(length % 2).toBe(0);
      expect(await store.values.get("count:crash")).toBeGreaterThanOrEqual(child.lines.length);
      const resumed: string[] = [];
      await store.queue.start({ crash: async ({ key }) => void resumed.push(key) }, all);
      await eventually(() => expect(resumed).toEqual(["crash:job"]));
    });
  });
}
