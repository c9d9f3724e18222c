import { expect } from "vitest";
import type { FakeSlack } from "../fakes/slack/slack.ts";
import { scenario, speakersOf, voicesOf } from "./world.ts";

scenario(
  "Try again repeats the request for those who failed, once, and not after the talk has moved on",
  async (world) => {
    const { chat, model } = world;
    const failVex = () => model.script(({ speakers }) => speakers[0] === "Vex" && { error: { status: 403 } });
    let mend = failVex();
    const room = await world.open("code-review-crew is rate limiting enough?");
    mend();
    const failed = { ...(await world.posted(room, /Vex could not answer/)) };
    const [calls, turns] = [voicesOf(world).length, world.turnsIn(room).length];
    await Promise.all([chat.press(failed, "Try again", "Sam"), chat.press(failed, "Try again", "Lee")]);
    await world.settled();
    expect(voicesOf(world).slice(calls)).toMatchObject([{ speakers: ["Vex"] }]);
    expect(speakersOf(world.turnsIn(room).slice(turns))).toEqual(["Vex"]);

    mend = failVex();
    await world.say(room, "Sam", "@Vex take that apart");
    mend();
    const second = world.postsIn(room).at(-1)!;
    await world.say(room, "Sam", "@Dana what about you?");
    await chat.press(second, "Try again", "Sam");
    await world.posted({ channel: room.channel }, /moved on/);
  },
  { on: ["web"] },
);

scenario(
  "help fits the place and the phase",
  async (world) => {
    const room = await world.open("with Dana, Vex ship it?");
    const helpIn = async (spot, words = "help") => (await world.answer(spot, words)).text;
    expect(await helpIn({ channel: room.channel })).toContain("opens a room");
    const inRoom = await helpIn(room);
    expect(inRoom).toMatch(/@Dana[^]*summon/);
    expect(inRoom).not.toMatch(/`vote|`import/);
    expect((await world.answer(room, "who")).text).toMatch(/Mode `session`.*Memory o/);
    await world.say(room, "Sam", "@Party end");
    expect(await helpIn(room)).toContain("has ended");
    expect(await helpIn(await world.open("retro sprint 42"))).toMatch(/Retros[^]*`vote[^]*In a room/);
    expect(await helpIn(room, "help all")).toMatch(/\*\*Retros\*\*, such as `retro sprint 42`\n- `retro/);
  },
  { on: ["web"] },
);

scenario(
  "the closing words are posted even if their files are refused",
  async (world) => {
    const room = await world.open("with Vex ship it?");
    (world.chat as FakeSlack).knobs.before = (method) =>
      method === "files.completeUploadExternal" ? "blocked_file_type" : undefined;
    await world.say(room, "Sam", "@Party end");
    expect(world.postsIn(room).filter(({ text }) => text.startsWith("**Record"))).toHaveLength(1);
    expect(world.postsIn(room).filter(({ file }) => file)).toEqual([]);
  },
  { on: ["slack"] },
);
