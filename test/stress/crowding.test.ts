import { expect } from "vitest";
import type { FakeSlack } from "../fakes/slack/slack.ts";
import { CHAT_SERVICES, scenario } from "../scenarios/world.ts";

// What one person, within every limit, can do to the others.

const MB = 1_000_000;
/** Each is a few bytes long, whatever size its name makes Slack state. */
const stated = (count: number, size: number, ending = "pdf") =>
  Array.from({ length: count }, (_, index) => ({ name: `${size}-${index}.${ending}`, bytes: "a" }));

scenario(
  "files past a message's total are not fetched, wherever they were sent, and its words are kept",
  async (world) => {
    const { chat, model, posted } = world;
    const slack = chat as FakeSlack;
    const keep = slack.state.files.set.bind(slack.state.files);
    slack.state.files.set = (id, file) =>
      keep(id, { ...file, wire: Object.assign(file.wire, { size: parseInt(file.wire.name) }) });
    const downloads = () => slack.state.calls.filter(({ method }) => method === "download").length;
    const room = await world.begin("with Vex: these papers?", { files: stated(20, 9.9 * MB) });
    await posted(room, /These 20 files are left out. That is 198 MB of files, and one message takes 25 MB/);
    await chat.say(room, "Sam", "@Vex or this code?", {
      files: stated(20, 2 * MB, "ts"),
    });
    await posted(room, /That is 40 MB/);
    await model.waitFor(({ text }) => text.includes("these papers?") && text.includes("or this code?"));
    expect(downloads()).toBe(0);

    const channel = await chat.channel();
    const theirs = { channel, thread: await chat.say({ channel }, "Lee", "Papers:") };
    for (let count = 0; count < 4; count++)
      await chat.say(theirs, "Lee", "one", {
        files: [{ name: `${9 * MB}.pdf`, bytes: Buffer.alloc(9 * MB, "a") }],
      });
    await chat.say(theirs, "Sam", "@Party with Vex: thoughts?");
    await posted(theirs, /A room takes 25 MB of files, and this one has 18 MB/);
    expect(downloads()).toBe(2);
  },
  { on: ["slack"] },
);

scenario(
  "files that are larger than the platform said are cut off at the total",
  async (world) => {
    const { files } = (world.chat as FakeSlack).state;
    const keep = files.set.bind(files);
    files.set = (id, file) =>
      keep(id, { ...file, bytes: Buffer.alloc(file.wire.size === 1 ? 2 * MB : 30, "a") });
    const room = await world.open("with Vex: these?", {
      files: [...stated(9, 1, "txt"), { name: "a.txt", bytes: "ab" }],
    });
    const [heard] = (await world.roomAt(room))!.talk;
    expect(heard).toMatchObject({
      attachments: [{ name: "a.txt" }],
      unread: Array(9).fill(expect.stringContaining("too large")),
    });
  },
  { on: ["slack"] },
);

scenario(
  "one person's flood of commands is cut off, told so once, and leaves the channel's pace free for others",
  async (world) => {
    const { chat, posted } = world;
    const spot = { channel: await chat.channel() };
    for (let count = 0; count < 40; count++) await chat.say(spot, "Sam", "@Party help all");
    await posted(spot, /more than 30 requests/);
    const before = world.postsIn(spot).length;
    const thread = await chat.say(spot, "Lee", "@Party help");
    await posted({ ...spot, thread }, /./);
    // Counted in posts and not in seconds: most of the flood's answers are still waiting.
    expect(new Set(world.postsIn(spot).map((post) => post.thread)).size).toBeLessThan(30);
    expect(
      world
        .postsIn(spot)
        .slice(before)
        .filter(({ text }) => text.includes("PARTY_RATE_LIMIT")),
    ).toEqual([]);
  },
  { on: CHAT_SERVICES, paced: true },
);

scenario(
  "over the rate limit, commands and buttons are refused, but no words are lost and a retro can be finished",
  async (world) => {
    const { chat, posted } = world;
    const themes = [
      { title: "Pairing", column: "Went well", notes: [1, 2, 3] },
      { title: "Meetings", column: "Went badly", notes: [4] },
    ];
    world.model.script(({ fields }) => fields.includes("themes") && { json: { themes } });
    const room = await world.open("retro");
    const welcome = await world.postWith(room, "Close writing");
    const top = { channel: room.channel };
    await world.say(room, "Sam", "Pairing helped");
    expect((await world.answer(top, "parties")).text).not.toContain("PARTY_RATE_LIMIT");
    await chat.command(top, "Sam", "remember the launch is in May");
    await posted(top, /PARTY_RATE_LIMIT[^]*launch is in May/);
    const before = world.postsIn(room).length;
    await chat.press(welcome, "Close writing", "Sam");
    await posted(room, /PARTY_RATE_LIMIT/, before);

    await world.say(room, "Sam", "Deploys broke twice");
    await world.say(room, "Sam", "Reviews were quick");
    await chat.press(welcome, "Anonymous note", "Sam", "Too many meetings");
    await posted(room, /Your note is in/);
    await chat.press(welcome, "Close writing", "Lee");
    await chat.press(
      await posted(room, ({ buttons }) => buttons.includes("1. Pairing")),
      "1. Pairing",
      "Sam",
    );
    await posted(room, /You are voting for/);
    await posted(room, /4 notes in 2 themes/);
    await world.say(room, "Sam", "@Party said over the limit");
    expect((await world.roomAt(room))!.talk.map(({ text }) => text)).toContain("said over the limit");
    await chat.say(room, "Sam", "@Party stop");
    await posted(room, /Stopped/);
    await chat.say(room, "Sam", "@Party end");
    await posted(room, /Record:/);
  },
  { on: CHAT_SERVICES, env: { PARTY_RATE_LIMIT: "2" } },
);
