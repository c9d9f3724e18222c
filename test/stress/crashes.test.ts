import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { holdBack } from "../fakes/model/model.ts";
import { skipPostgres, startPostgres } from "../fakes/postgres.ts";
import { createWorld, eventually, scenario, type World } from "../scenarios/world.ts";

const POISONED = {
  process: true,
  env: { NODE_OPTIONS: `--max-old-space-size=256 --import=${new URL("poison.js", import.meta.url).href}` },
};

/** Starts the process again each time that it dies, until `done`. Resolves to the number of deaths. */
async function deathsUntil(world: World, done: Promise<unknown>) {
  for (let deaths = 0; ; deaths++) {
    if (await Promise.race([done.then(() => true), world.died().then(() => false)])) return deaths;
    await world.start();
  }
}

scenario(
  "a room that exhausts the heap twice is set aside, can be erased from and ended, and stops no other",
  async (world) => {
    const { chat, model, posted } = world;
    const gate = holdBack();
    const stopHolding = model.script(({ text }) => text.includes("bystander") && { hold: gate });
    const innocent = await world.begin("with Vex: a bystander?");
    await model.waitFor(({ text }) => text.includes("bystander"));
    const room = await world.begin("with Vex: fine so far?");
    await posted(room, ({ speaker }) => speaker === "Vex");
    const secret = await chat.say(room, "Sam", "@Vex the word is xylophone-9");
    await eventually(() => expect(world.turnsIn(room)).toHaveLength(2));

    await chat.say(room, "Sam", "@Vex read this", { files: [{ name: "a.txt", bytes: "poison-heap" }] });
    await world.died();
    stopHolding();
    await world.start();
    expect(1 + (await deathsUntil(world, posted(room, /This room is set aside/)))).toBe(2);
    await posted(innocent, ({ speaker }) => speaker === "Vex");

    expect(world.disk()).toContain("xylophone-9");
    await chat.remove(secret);
    await eventually(() => expect(world.disk()).not.toContain("xylophone-9"));
    await chat.say(room, "Sam", "@Party end");
    await posted(room, ({ file }) => file?.name.endsWith(".md"));
    expect(chat.posts.filter(({ text }) => text.includes("set aside"))).toHaveLength(1);
  },
  { ...POISONED, on: ["slack"] },
);

scenario(
  "a message that kills the process at each catching up is set aside, and its room goes on",
  async (world) => {
    const { chat, posted } = world;
    const room = await world.begin("with Vex: fine so far?");
    await posted(room, ({ speaker }) => speaker === "Vex");
    await world.settled();
    await chat.say(room, "Sam", "@Vex read this", { files: [{ name: "poison-throw.txt", bytes: "a" }] });
    expect(await deathsUntil(world, posted(room, /A message here is set aside/))).toBe(2);
    await chat.say(room, "Sam", "@Vex still there?");
    await eventually(() => expect(world.turnsIn(room)).toHaveLength(2));
  },
  { ...POISONED, on: ["discord"] },
);

scenario(
  "so is a command that kills it each time that it is taken up again",
  async (world) => {
    const spot = { channel: await world.chat.channel() };
    await world.chat.say(spot, "Sam", "@Party with Vex: this?", {
      files: [{ name: "poison-throw.txt", bytes: "a" }],
    });
    expect(await deathsUntil(world, world.posted(spot, /A message here is set aside/))).toBe(2);
  },
  { ...POISONED, on: ["slack"] },
);

scenario(
  "a lone room that is at work at each of three kill -9 is not blamed for them",
  async (world) => {
    const stopHolding = world.model.script(() => ({ hold: holdBack() }));
    const room = await world.begin("with Vex: a bystander?");
    for (const kills of [1, 2, 3]) {
      await eventually(() => expect(world.model.requests).toHaveLength(kills));
      if (kills === 3) stopHolding();
      await world.restart();
    }
    await world.posted(room, ({ speaker }) => speaker === "Vex");
    expect(world.postsIn(room).filter(({ text }) => text.includes("set aside"))).toEqual([]);
  },
  { process: true, on: ["slack"] },
);

test.skipIf(skipPostgres)(
  "on Postgres too, a room that keeps killing the process is set aside",
  async (context) => {
    const postgres = await startPostgres();
    context.onTestFinished(() => postgres.close());
    const env = { ...POISONED.env, PARTY_DATABASE_URL: await postgres.newDatabase() };
    const world = await createWorld(["discord"], { process: true, env });
    context.onTestFinished(() => world.close());
    const room = await world.begin("with Vex: fine so far?");
    await world.posted(room, ({ speaker }) => speaker === "Vex");
    await world.chat.say(room, "Sam", "@Vex poison-throw");
    expect(await deathsUntil(world, world.posted(room, /This room is set aside/))).toBeLessThanOrEqual(3);
  },
);

scenario(
  "a schedule that two processes crashed on is paused, and meets again once it is unpaused",
  async (world) => {
    const spot = { channel: await world.chat.channel() };
    await world.answer(spot, "schedule team every Monday at 9:00 UTC : the plan");
    const [key] = await world.services().store.values.keys("schedule:");
    for (let crashes = 0; crashes < 2; crashes++) {
      await world.kill();
      writeFileSync(join(world.env.PARTY_DATA_DIR, "locks/process-1.note"), `!\n1\t${key}\n`);
      await world.start();
    }
    await world.services().store.queue.wake(key);
    await world.posted(spot, /Schedule 1 is paused, because Partyline crashed/);
    await world.answer(spot, "unpause 1");
    await world.answer(spot, "run 1");
    await world.posted(spot, ({ speaker }) => speaker !== "Party");
  },
  { on: ["slack"] },
);
