import { expect, test } from "vitest";
import { keepsakeIn } from "../fakes/chat.ts";
import type { FakeDiscord } from "../fakes/discord/discord.ts";
import { holdBack } from "../fakes/model/model.ts";
import { CHAT_SERVICES, createWorld, eventually, scenario, speakersOf, voicesOf } from "./world.ts";

test.concurrent("with both platforms in one process, kill -9 mid-round loses nothing and repeats nothing", async () => {
  const world = await createWorld(["slack", "discord"], { process: true });
  try {
    const never = holdBack();
    const holding = world.model.script(
      ({ speakers }) => speakers[0] === "Dana" && { chunks: ["Half", never] },
    );
    const rooms = await Promise.all(
      world.chats.map(async (chat) => {
        const channel = await chat.channel();
        const thread = await chat.say(
          { channel },
          "Sam",
          `@Party with Vex, Dana --mode subagent about ${chat.platform}`,
        );
        await world.posted({ channel, thread }, ({ speaker }) => speaker === "Vex");
        return { chat, channel, thread };
      }),
    );
    await world.kill();
    holding();
    for (const room of rooms) await room.chat.say(room, "Lee", "@Vex said while you were away");
    await world.start();

    for (const room of rooms) {
      const answer = await world.model.waitFor(
        ({ text, task }) =>
          text.includes(`about ${room.chat.platform}`) &&
          text.includes("while you were away") &&
          task.includes("asked by name"),
      );
      await world.posted(room, ({ text }) => answer.reply && text === answer.reply);
      await room.chat.say(room, "Sam", "@Party end");
      await world.posted(room, keepsakeIn);
      const turns = world.turnsIn(room);
      expect(speakersOf(turns.slice(0, 2))).toEqual(["Vex", "Dana"]);
      expect(new Set(turns.map(({ text }) => text)).size).toBe(turns.length);
    }
    expect(
      voicesOf(world).filter(({ speakers, task }) => speakers[0] === "Vex" && task.includes("first view")),
    ).toHaveLength(2);
    expect(world.faults()).toEqual([]);
  } finally {
    await world.close();
  }
});

scenario("a restart keeps the cast and the history", async (world) => {
  const room = await world.open("with Vex, Dana tabs or spaces?");
  await world.restart();
  await world.say(room, "Sam", "are you sure?");
  expect(speakersOf(world.turnsIn(room)).sort()).toEqual(["Dana", "Dana", "Vex", "Vex"]);
  expect(voicesOf(world)[1].text).toMatch(/tabs or spaces[^]*Point 1[^]*are you sure/);
});

scenario(
  "a message delivered three times gets one answer; the same words sent again get another",
  async (world) => {
    const { chat } = world;
    const channel = await chat.channel();
    const room = { channel, thread: await chat.say({ channel }, "Sam", "@Party with Vex hello") };
    await world.posted(room, ({ speaker }) => speaker === "Vex");
    const ids = [
      room.thread,
      await world.say(room, "Sam", "@Vex again?"),
      await world.say(room, "Sam", "@Party who"),
    ];
    const posts = chat.posts.length;
    for (const id of ids) await chat.redeliver(id);
    await world.restart();
    for (const id of ids) await chat.redeliver(id);
    await world.say(room, "Sam", "@Vex again?");
    expect(speakersOf(chat.posts.slice(posts))).toEqual(["Vex"]);
    expect(voicesOf(world)).toHaveLength(3);
  },
  { on: CHAT_SERVICES },
);

scenario(
  "a post that is refused, fails or loses its answer still arrives once and in order",
  async (world) => {
    const room = await world.open("with Vex, Dana");
    for (const fault of ["rate-limit", "server-error", "accept-then-drop"] as const) {
      world.chat.failNextPost(fault);
      await world.say(room, "Sam", `what about ${fault}?`);
    }
    expect(world.turnsIn(room).map(({ text }) => /\d+/.exec(text)![0])).toEqual([
      "1",
      "2",
      "3",
      "4",
      "5",
      "6",
    ]);
  },
  { on: CHAT_SERVICES },
);

scenario(
  "what is said during an outage is read afterwards",
  async (world) => {
    const room = await world.open("with Vex");
    world.chat.dropConnection();
    await world.chat.say(room, "Sam", "did you get this?");
    await eventually(() => expect(world.turnsIn(room)).toHaveLength(1));
  },
  { on: CHAT_SERVICES },
);

scenario(
  "pacing keeps a busy channel inside the platform's limits",
  async (world) => {
    const room = await world.open("code-review-crew first");
    await world.say(room, "Sam", "so?");
    expect(world.turnsIn(room)).toHaveLength(9);
    if (world.chat.platform === "slack") expect(world.logs.join()).not.toContain("post failed");
    else expect((world.chat as FakeDiscord).counts().tooFast).toBe(0);
  },
  { on: CHAT_SERVICES, paced: true },
);

scenario(
  "allow-lists and the rate limit hold for messages, commands and buttons",
  async (world) => {
    const room = await world.open("with Vex one");
    const sam = (await world.roomAt(room))!.opened.by.id;
    await world.restart({ PARTY_ALLOWED_PEOPLE: sam, PARTY_RATE_LIMIT: "2" });
    await world.say(room, "Lee", "@Vex answer me");
    await world.chat.press(room.opener, "More", "Lee");
    await world.posted({ channel: room.channel }, /PARTY_ALLOWED_PEOPLE/);
    for (const text of ["two", "three", "four", "five"]) await world.say(room, "Sam", `@Vex ${text}`);
    expect(voicesOf(world)).toHaveLength(3);
    expect(world.postsIn(room).filter(({ text }) => text.includes("PARTY_RATE_LIMIT"))).toHaveLength(1);

    await world.restart({ PARTY_ALLOWED_CHANNELS: "elsewhere" });
    expect((await world.answer({ channel: room.channel }, "hello")).text).toContain("PARTY_ALLOWED_CHANNELS");
    expect(world.logs.join()).not.toMatch(/answer me|xoxb|webhook-secret/);
  },
  { on: CHAT_SERVICES },
);
