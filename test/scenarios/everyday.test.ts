import { expect } from "vitest";
import { holdBack } from "../fakes/model/model.ts";
import { CHAT_SERVICES, eventually, scenario, speakersOf, voicesOf } from "./world.ts";

scenario(
  "guests in people's thread answer side by side, and know what they said there before",
  async (world) => {
    const { chat, model } = world;
    const channel = await chat.channel();
    const spot = { channel, thread: await chat.say({ channel }, "Lee", "we should move to Mongo") };
    const slow = holdBack();
    model.once({ hold: slow, text: "My answer is zebra." });
    await chat.say(spot, "Sam", "@Vex your view?");
    await model.waitFor();
    await world.chat.say(spot, "Lee", "@Dana @Yui and yours?");
    await eventually(async () => expect((await world.roomAt(spot))!.setup.cast).toHaveLength(3));
    slow.release();
    await eventually(async () =>
      expect([world.turnsIn(spot).length, await world.roomAt(spot)]).toEqual([3, undefined]),
    );

    model.read({ thanks: { to: "nobody" } });
    await chat.say(spot, "Sam", "@Party thanks!");
    await chat.say(spot, "Sam", "@Vex why do you say that?");
    await eventually(() => expect(chat.posts).toHaveLength(4));
    expect(model.requests.slice(3)).toMatchObject([
      { speakers: ["Vex"], text: expect.stringMatching(/from="Vex".*\nMy answer is zebra/) },
    ]);
  },
);

scenario("what is deleted while it is being answered is not answered, and not kept", async (world) => {
  const room = await world.open("with Vex");
  const slow = holdBack();
  world.model.once({ hold: slow, text: "Your key swordfish is exposed." });
  const pasted = await world.chat.say(room, "Sam", "@Vex is swordfish ok?");
  const request = await world.model.waitFor();
  await world.chat.remove(pasted);
  await eventually(() => expect(request.aborted).toBe(true));
  slow.release();
  await world.chat.remove(await world.say(room, "Sam", "@Party remember the password is swordfish"));
  await eventually(() => expect(world.disk()).not.toContain("swordfish"));
  expect([world.turnsIn(room), world.model.requests.length]).toEqual([[], 1]);
});

scenario(
  "in a room, ordinary words never replace the cast, and a chosen mode outlasts a switch",
  async (world) => {
    const room = await world.open("with Mary, John which queue?");
    const setup = async () => (await world.roomAt(room))!.setup;
    for (const text of [
      "with Vex in mind, is that safe?",
      "follow-up",
      "--mode subagent try again",
      "+ Dana",
    ]) {
      const before = world.turnsIn(room).length;
      await world.say(room, "Sam", `@Party ${text}`);
      expect(world.turnsIn(room).length, text).toBeGreaterThan(before);
    }
    expect((await setup()).cast.map(({ name }) => name)).toEqual(["Mary", "John", "Dana"]);

    await world.say(room, "Sam", "@Party end");
    const calls = world.model.requests.length;
    world.model.read({ thanks: { to: "nobody" } });
    await world.chat.say(room, "Sam", "thanks @Mary");
    await world.chat.say(room, "Sam", "@Party with Vex, Yui: do you agree with them?");
    await world.posted(room, ({ speaker }) => speaker === "Yui");
    expect(world.model.requests[calls]).toMatchObject({
      speakers: ["Vex", "Yui"],
      text: expect.stringMatching(/which queue[^]*from="Mary"/),
    });

    await world.say(room, "Sam", "@Party mode auto");
    await world.say(room, "Sam", "@Party switch team");
    expect((await setup()).mode).toBe("auto");
  },
  { on: ["slack"] },
);

scenario(
  "a room outlives the message that opened it",
  async (world) => {
    const channel = await world.chat.channel();
    const room = { channel, thread: await world.chat.say({ channel }, "Sam", "@Party with Vex whcih db?") };
    await world.posted(room, ({ speaker }) => speaker === "Vex");
    await world.chat.remove(room.thread);
    await eventually(() => expect(world.disk()).not.toContain("whcih"));
    await world.say(room, "Lee", "and backups?");
    expect(speakersOf(world.turnsIn(room))).toEqual(["Vex", "Vex"]);
  },
  { on: CHAT_SERVICES },
);

scenario(
  "in a direct message no command needs a prefix, and a greeting gets help",
  async (world) => {
    const channel = await world.chat.channel({ direct: "Sam" });
    world.model.read({ "\nhi\n": { to: "host", commands: ["help"] } });
    await world.chat.say({ channel }, "Sam", "hi");
    await world.posted({ channel }, /opens a room/);
    const first = await world.chat.say({ channel }, "Sam", "with Vex tabs?");
    const room = {
      channel,
      thread: (await world.posted({ channel }, ({ speaker }) => speaker === "Vex")).thread ?? first,
    };
    await world.say(room, "Sam", "remember I like tea");
    await world.posted(room, /Remembered as/);
    expect(voicesOf(world)).toHaveLength(1);
  },
  { on: CHAT_SERVICES },
);
