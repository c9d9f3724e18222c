import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { type Bot, startBot } from "../../src/app/bot.ts";
import { Environment } from "../../src/base/environment.ts";
import { roomKey } from "../../src/core/log/rooms.ts";
import { openStore } from "../../src/store/open.ts";
import { lockNumber } from "../../src/store/postgres/database.ts";
import { StoreFailure } from "../../src/store/store.ts";
import type { FakeDiscord } from "../fakes/discord/discord.ts";
import { holdBack } from "../fakes/model/model.ts";
import { skipPostgres, startPostgres, type TestPostgres } from "../fakes/postgres.ts";
import type { FakeSlack } from "../fakes/slack/slack.ts";
import { TEAM } from "../fakes/slack/state.ts";
import { BIN, createWorld, eventually, type PlatformName, speakersOf, voicesOf } from "./world.ts";
import type { World, WorldOptions } from "./world.ts";

/** Dollars: enough for what one call reserves, and not for two. */
const CAP = 0.06;

// Each bot has its own connections, caches and sockets, and shares only Postgres. test/soak kills real processes.
describe.skipIf(skipPostgres).concurrent("several bots on one Postgres", () => {
  let postgres: TestPostgres;
  beforeAll(async () => void (postgres = await startPostgres()));
  afterAll(() => postgres.close());

  type Run = (world: World, addBot: (env?: Record<string, string>) => Promise<Bot>) => Promise<void>;

  function cluster(name: string, platform: PlatformName, run: Run, options: WorldOptions = {}) {
    test(name, async () => {
      const env = { PARTY_DATABASE_URL: await postgres.newDatabase(), ...options.env };
      const world = await createWorld([platform], { ...options, env });
      const others: Bot[] = [];
      try {
        await run(world, async (more) => {
          const environment = new Environment({ ...world.env, ...more }, world.folder);
          const bot = await startBot(environment, { logTo: { write: (line) => void world.logs.push(line) } });
          if (!options.paced) bot.services.platformAt({ platform }).pace = [];
          others.push(bot);
          return bot;
        });
        expect(world.faults()).toEqual([]);
      } finally {
        await Promise.all(others.map((bot) => bot.stop(0)));
        await world.close();
      }
    });
  }

  cluster(
    "any of three hears a Slack event, one answers it, and `stop` reaches that one",
    "slack",
    async (world, addBot) => {
      const { chat, model } = world;
      await Promise.all([addBot(), addBot()]);
      const room = await world.open("with Vex");
      for (const count of [1, 2, 3]) {
        const id = await chat.say(room, "Sam", `question ${count}`);
        await Promise.all([chat.redeliver(id), chat.redeliver(id)]);
        await eventually(() => expect(world.turnsIn(room)).toHaveLength(count));
      }

      // Slack takes its connections in turn, so `stop` comes to another bot than the question did.
      model.script(() => ({ chunks: ["Well", holdBack()] }));
      await world.settled();
      await chat.say(room, "Sam", "a long one");
      const call = await model.waitFor(({ text }) => text.includes("a long one"));
      await world.answer(room, "stop");
      await eventually(() => expect(call.aborted).toBe(true));
      await world.settled();
      expect(speakersOf(world.postsIn(room))).toEqual(["Party", "Vex", "Vex", "Vex", "Party"]);
      expect(model.requests).toHaveLength(4);
    },
  );

  cluster(
    "commands are obeyed once when two hear them, and another shard carries the room on",
    "discord",
    async (world, addBot) => {
      const { chat, model } = world;
      const twin = await addBot();
      const room = await world.open("with Vex");
      const { channel } = room;
      const asked = await chat.say({ channel }, "Sam", "@Party remember we ship on Mondays");
      await world.posted({ channel, thread: asked }, () => true);
      await world.answer(room, "who");
      await world.answer({ channel }, "usage");
      await world.settled();
      expect(chat.posts).toHaveLength(4);
      expect(await twin.services.memory.list((await world.roomAt(room))!.place)).toHaveLength(1);

      model.once({ hold: holdBack() });
      await chat.say(room, "Sam", "hello");
      await model.waitFor();
      await addBot({ PARTY_DISCORD_SHARDS: `${1 - (chat as FakeDiscord).world.shardOf(2)}/2` });
      await Promise.all([world.kill(), twin.stop(0)]);
      await world.posted(room, ({ speaker }) => speaker === "Vex");
      expect(world.logs.join()).not.toContain("Could not");
    },
  );

  cluster("what one forgets or erases, another no longer shows the model", "slack", async (world, addBot) => {
    const { services } = await addBot();
    const channel = await world.chat.channel();
    await world.answer({ channel }, "remember the code word is pelican");
    const room = await world.open("with Vex what is the code word?", { channel });
    const slip = await world.say(room, "Sam", "<@Lee> mine is walrus");
    const { place } = (await world.roomAt(room))!;
    const knownTo = async ({ memory, rooms }: typeof services) =>
      JSON.stringify([await memory.list(place), (await rooms.read(roomKey(place)))?.talk]);
    // Either bot may have taken the message, and `say` waits only for the first.
    for (const each of [services, world.services()])
      await eventually(async () => expect(await knownTo(each)).toMatch(/pelican.*walrus/));

    await world.answer({ channel }, "forget 1");
    await world.chat.remove(slip);
    for (const each of [services, world.services()])
      await eventually(async () => expect(await knownTo(each)).not.toMatch(/pelican|walrus/));
    await eventually(async () => expect(await world.stored()).not.toMatch(/pelican|walrus/));
    await world.say(room, "Sam", "@Vex and now?");
    await eventually(() => expect(voicesOf(world)).toHaveLength(2));
    expect(voicesOf(world).map(({ text }) => /pelican|walrus/.test(text))).toEqual([true, false]);
  });

  cluster(
    "one pace holds for all",
    "slack",
    async (world, addBot) => {
      await addBot();
      // The pace allows 8 at once, so two bots that each kept their own would be refused.
      (world.chat as FakeSlack).knobs.postBurst = 10;
      const channel = await world.chat.channel();
      await Promise.all(Array.from({ length: 12 }, () => world.chat.say({ channel }, "Sam", "@Party help")));
      await eventually(() => expect(world.chat.posts).toHaveLength(12));
      expect(world.logs.join()).not.toContain("post failed");
    },
    { paced: true },
  );

  cluster(
    "one cap holds for all",
    "slack",
    async (world, addBot) => {
      const bots = [world.services(), (await addBot()).services];
      const reservations = bots.map(({ store }) => vi.spyOn(store.counters, "add"));
      world.model.script(() => ({ hold: holdBack() }));
      const channel = await world.chat.channel();
      await Promise.all(Array.from({ length: 6 }, () => world.chat.say({ channel }, "Sam", "@Vex hello")));
      // No call can settle, so whatever reaches the model was let through on its reservation.
      await eventually(() =>
        expect(
          reservations.flatMap(({ mock }) => mock.settledResults).filter(({ type }) => type === "fulfilled")
            .length,
        ).toBeGreaterThanOrEqual(6),
      );
      await world.model.waitFor();
      const spend = await bots[0].ledger.spend({ platform: "slack", workspace: TEAM, channel });
      expect(spend.channelDay.dollars).toBeLessThanOrEqual(CAP);
      expect(world.model.requests).toHaveLength(1);
    },
    { env: { PARTY_CAP_CHANNEL_DAY: String(CAP), PARTY_MODEL: "sonnet" } },
  );

  cluster("a schedule that all of them know meets once", "slack", async (world, addBot) => {
    await Promise.all([addBot(), addBot()]);
    const channel = await world.chat.channel();
    await world.answer({ channel }, "schedule anti-consensus-club daily at 09:00 UTC : old habits");
    const { values, queue } = world.services().store;
    const [key] = await values.keys("schedule:");
    const next = Date.now() - 23.9 * 60 * 60_000;
    await values.update<object>(key, (schedule) => ({
      ...schedule,
      next,
      when: { cron: "0 * * * *", zone: "UTC", words: "hourly" },
    }));
    await queue.wake(key, Date.now() + 100);
    await eventually(() => expect(world.turnsIn({ channel }).length).toBeGreaterThan(3));
    await world.settled();
    expect(world.chat.posts.filter(({ buttons }) => buttons.includes("End"))).toHaveLength(1);
  });

  cluster(
    "a bot that loses its database lets go of its call, so the turn is posted once",
    "slack",
    async (world, addBot) => {
      await addBot();
      const gate = holdBack();
      world.model.once({ hold: gate });
      const room = await world.begin("with Vex hello");
      const first = await world.model.waitFor();
      await postgres.dropConnections(world.env.PARTY_DATABASE_URL);
      await eventually(() => expect(first.aborted).toBe(true));
      gate.release();
      await world.posted(room, ({ speaker }) => speaker === "Vex");
      await world.settled();
      expect(world.turnsIn(room)).toHaveLength(1);
    },
  );

  cluster(
    "an export from SQLite carries an open room on in Postgres",
    "discord",
    async (world) => {
      const { chat, model } = world;
      const room = await world.open("with Vex tabs or spaces?");
      model.once({ hold: holdBack() });
      await chat.say(room, "Sam", "are you sure?");
      await model.waitFor(({ text }) => text.includes("are you sure"));
      await world.kill();

      const data = (more: object, ...words: string[]) =>
        promisify(execFile)(process.execPath, [BIN, "data", ...words], {
          cwd: world.folder,
          env: { ...world.env, ...more },
        });
      const moved = {
        PARTY_DATABASE_URL: await postgres.newDatabase(),
        PARTY_DATA_DIR: join(world.folder, "empty"),
      };
      writeFileSync(join(world.folder, "all.jsonl"), (await data({}, "export")).stdout);
      await data(moved, "import", "all.jsonl");
      await chat.say(room, "Sam", "said during the move");
      await world.start(moved);

      const last = await model.waitFor(({ text }) => text.includes("during the move"));
      expect(last.text).toMatch(/tabs or spaces[^]*Point 1[^]*are you sure/);
      await eventually(() => expect(world.turnsIn(room)).toHaveLength(3));
    },
    { env: { PARTY_DATABASE_URL: "" } },
  );

  test("a write that was waiting when its process lost its locks is refused", async () => {
    const databaseUrl = await postgres.newDatabase();
    const store = await openStore({ dataDir: "", databaseUrl });
    const blocker = new pg.Client(databaseUrl);
    await blocker.connect();
    try {
      await blocker.query("SELECT pg_advisory_lock($1)", [lockNumber("log:a")]);
      let lost: AbortSignal | undefined;
      let write: Promise<unknown> | undefined;
      await store.queue.start(
        {
          job: async (job) => {
            lost ??= job.lost;
            await (write ??= store.lists.append("log:a", [{ value: "late" }]).catch((error) => error));
            return undefined;
          },
        },
        () => true,
      );
      await store.queue.wake("job:a");
      const locks =
        "FROM pg_locks JOIN pg_database ON oid = database WHERE datname = current_database() AND locktype = 'advisory'";
      await eventually(async () =>
        expect((await blocker.query(`SELECT 1 ${locks} AND NOT granted`)).rowCount).toBe(1),
      );
      await blocker.query(
        `SELECT pg_terminate_backend(pid) ${locks} AND granted AND pid <> pg_backend_pid()`,
      );
      await eventually(() => expect(lost?.aborted).toBe(true));
      await blocker.query("SELECT pg_advisory_unlock_all()");
      expect(await write).toBeInstanceOf(StoreFailure);
      expect(await store.lists.read("log:a")).toEqual([]);
    } finally {
      await blocker.end();
      await store.close();
    }
  });
});
