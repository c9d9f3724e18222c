import { once } from "node:events";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { migrate, MIGRATIONS } from "../../src/store/migrations.ts";
import { openStore } from "../../src/store/open.ts";
import { openPostgresDatabase } from "../../src/store/postgres/database.ts";
import type { Job } from "../../src/store/store.ts";
import { skipPostgres, startPostgres, type TestPostgres } from "../fakes/postgres.ts";
import { storeContract } from "./contract.ts";
import { eventually, exported, gate, type Location, open, startChild, times } from "./support.ts";

const all = () => true;

describe.skipIf(skipPostgres)("on Postgres", () => {
  let postgres: TestPostgres;
  let location: Location & { databaseUrl: string };
  beforeAll(async () => {
    postgres = await startPostgres();
    location = { dataDir: "unused", databaseUrl: await postgres.newDatabase() };
  });
  afterAll(() => postgres?.close());

  storeContract(() => location);

  test("a process that only receives events starts, and then reaches, another's job", async () => {
    const [receiver, worker] = [await open(location), await open(location)];
    const events: string[] = [];
    await receiver.queue.start({ room: async () => void events.push("wrong process") }, () => false);
    const room = async ({ onWake }: Job) => {
      if (events.length > 0) return undefined;
      events.push("started");
      await new Promise<void>((resolve) => onWake(resolve));
      return void events.push("stopped");
    };
    await worker.queue.start({ room }, all);
    await receiver.lists.append("room:1", [{ value: "hello" }], { wake: true });
    await eventually(() => expect(events).toEqual(["started"]));
    await receiver.lists.append("room:1", [{ value: "stop" }], { wake: true });
    await eventually(() => expect(events).toEqual(["started", "stopped"]));
  });

  test("three workers never share a key, and between them see every item", async () => {
    const stores = await Promise.all(times(3, () => open(location)));
    const busy = new Set<string>();
    const seen: Record<string, number> = {};
    let overlaps = 0;
    for (const { queue, lists } of stores) {
      const room = async ({ key }: Job) => {
        if (busy.has(key)) overlaps++;
        busy.add(key);
        seen[key] = (await lists.read(key)).length;
        return void busy.delete(key);
      };
      await queue.start({ room }, all);
    }
    await Promise.all(
      times(60, (n) => stores[n % 3].lists.append(`room:${n % 2}`, [{ value: n }], { wake: true })),
    );
    await eventually(() => expect(seen).toEqual({ "room:0": 30, "room:1": 30 }));
    expect(overlaps).toBe(0);
  });

  test("a running worker takes over from one that is killed", async () => {
    const child = startChild("work", location);
    await eventually(() => expect(child.lines).not.toEqual([]));
    const { queue } = await open(location);
    const taken: string[] = [];
    await queue.start({ crash: async ({ key }) => void taken.push(key) }, all);
    const written = child.lines.length;
    await eventually(() => expect(child.lines.length).toBeGreaterThan(written + 10));
    expect(taken).toEqual([]);
    await child.kill();
    await eventually(() => expect(taken).toEqual(["crash:job"]));
  });

  test("transient values are shared", async () => {
    const both = [await open(location), await open(location)];
    const counts = await Promise.all(
      times(20, (index) => both[index % 2].transient.update<number>("pace:shared", (count = 0) => count + 1)),
    );
    expect(new Set(counts).size).toBe(20);
  });

  test("the wakes that the last release stored are worked, each at its time", async () => {
    const databaseUrl = await postgres.newDatabase();
    const database = openPostgresDatabase(databaseUrl, () => 0);
    await migrate(database, MIGRATIONS.slice(0, 1));
    const soon = Date.now() + 300;
    await database.query(
      "INSERT INTO party_wakes VALUES ('idle:past', 'a', 1), ('idle:soon', 'b', ?), ('idle:far', 'c', 4e12)",
      soon,
    );
    await database.close();
    const store = await open({ ...location, databaseUrl });
    const ranAt: Record<string, number> = {};
    await store.queue.start({ idle: async ({ key }) => void (ranAt[key] = Date.now()) }, all);
    await eventually(() => expect(Object.keys(ranAt).sort()).toEqual(["idle:past", "idle:soon"]));
    expect(ranAt["idle:soon"]).toBeGreaterThanOrEqual(soon);
    expect(await exported(store)).toContain('"key":"idle:far","at":4000000000000');
  });

  test("a wake whose process died before announcing it still reaches the running job", async () => {
    const { queue } = await open(location);
    const [started, reached] = [gate(), gate()];
    const room = ({ onWake }: Job) => {
      onWake(reached.release);
      started.release();
      return reached.passed;
    };
    await queue.start({ room }, all);
    await queue.wake("room:1");
    await started.passed;
    await postgres.sql(location.databaseUrl, "INSERT INTO party_wakes VALUES ('room:1', 'unannounced', 1)");
    await eventually(async () => expect(await queue.depth()).toBe(0));
  });

  test("a job waits for a write to its list that is still on its way", async () => {
    const { queue, lists } = await open(location);
    const database = openPostgresDatabase(location.databaseUrl, () => 0);
    onTestFinished(() => database.close());
    const seen: number[] = [];
    await queue.start({ room: async ({ key }) => void seen.push((await lists.read(key)).length) }, all);
    await database.transaction(["room:1"], async (query) => {
      await query("INSERT INTO party_items VALUES ('room:1', 1, NULL, '1')");
      await queue.wake("room:1");
      await eventually(async () =>
        expect(await query("SELECT 1 FROM pg_locks WHERE NOT granted")).toHaveLength(1),
      );
    });
    await eventually(() => expect(seen).toEqual([1]));
  });

  test("additions to one total share commits, and two processes keep its limit between them", async () => {
    const both = [await open(location), await open(location)];
    const commits = async () =>
      Number((await postgres.sql(location.databaseUrl, "SELECT txid_current() AS id"))[0].id);
    const before = await commits();
    const refusals = await Promise.all(
      times(100, (n) =>
        both[n % 2].counters.add([
          { key: `spend:room's \\${n}?`, amount: 1 },
          { key: "spend:month", amount: 1, limit: 70 },
        ]),
      ),
    );
    expect((await commits()) - before).toBeLessThan(10);
    expect(await both[0].counters.read(times(100, (n) => `spend:room's \\${n}?`))).toEqual(
      refusals.map((refusal) => (refusal ? 0 : 1)),
    );
    expect(refusals.filter((refusal) => refusal === "spend:month")).toHaveLength(30);
  });

  test("when connections are cut, jobs wind down and are run again", async () => {
    const { queue, values } = await open(location);
    const started = gate();
    const events: string[] = [];
    await values.set("note:1", "kept");
    const room = async ({ closing }: Job) => {
      if (events.length > 0) return void events.push(String(await values.get("note:1")));
      started.release();
      await once(closing, "abort");
      return void events.push("wound down");
    };
    await queue.start({ room }, all);
    await queue.wake("room:1");
    await started.passed;
    await postgres.dropConnections(location.databaseUrl);
    await eventually(() => expect(events).toEqual(["wound down", "kept"]));
  });

  test("a value that the server refuses is not acknowledged", async () => {
    const { values } = await open(location);
    await postgres.sql(location.databaseUrl, "ALTER TABLE party_values ADD CHECK (key <> 'note:refused')");
    await expect(values.set("note:refused", 1)).rejects.toThrow("check constraint");
  });

  test("a wrong address is explained without repeating it", async () => {
    const refusal = (databaseUrl: string) =>
      openStore({ dataDir: "unused", databaseUrl }).then(String, String);
    const { databaseUrl } = location;
    expect(await refusal(`${databaseUrl}_missing`)).toMatch(/no database of that name/);
    expect(await refusal(databaseUrl.replace("party@", "nobody:hunter2@"))).toMatch(
      /^(?!.*hunter2).*refused the login/,
    );
    expect(await refusal(databaseUrl.replace("postgres:", "mysql:"))).toMatch(/not a Postgres address/);
  });

  test("data from a newer release is refused before anything is added to it", async () => {
    const databaseUrl = await postgres.newDatabase();
    await postgres.sql(databaseUrl, "CREATE TABLE party_format AS SELECT 999 AS version");
    await expect(openStore({ dataDir: "unused", databaseUrl })).rejects.toThrow("format 999");
    expect(await postgres.sql(databaseUrl, "SELECT relname FROM pg_stat_user_tables")).toHaveLength(1);
  });
});
