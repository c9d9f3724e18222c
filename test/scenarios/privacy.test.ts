import { rmSync } from "node:fs";
import { afterAll, expect } from "vitest";
import { erasePerson } from "../../src/core/erasure/person.ts";
import { writeFiles } from "../fakes/agents/agents.ts";
import { keepsakeIn } from "../fakes/chat.ts";
import type { FakeDiscord } from "../fakes/discord/discord.ts";
import type { FakeSlack } from "../fakes/slack/slack.ts";
import { CHAT_SERVICES, partyFiles, scenario, voicesOf, type World } from "./world.ts";

const channelOf = ({ chat }: World, { channel }: { channel: string }) =>
  (chat as FakeSlack).state.channels.get(channel)!;

const PARTY = (id: string) => `[[party_groups]]\nid = "${id}"\nmembers = ["Vex"]\n`;

scenario(
  "someone who is not on the allow-list starts nothing, by any way in",
  async (world) => {
    const { chat, model } = world;
    const spot = { channel: await chat.channel() };
    const retro = await world.open("retro sprint 1", spot);
    const sam = (await world.roomAt(retro))!.opened.by.id;
    const help = await world.answer(spot, "help", "Lee");
    await world.answer(spot, "schedule anti-consensus-club every Monday at 09:00 UTC : prices", "Lee");
    const thread = await chat.say(spot, "Lee", "A thread of our own");
    await world.restart({ PARTY_ALLOWED_PEOPLE: sam });

    const welcome = await world.postWith(retro, "Close writing");
    for (const attempt of [
      () => chat.command(spot, "Lee", "with Vex: hello"),
      () => chat.say(spot, "Lee", "@Vex hello"),
      () => chat.say(retro, "Lee", "@Party end"),
      () => chat.press(welcome, "Close writing", "Lee"),
      () => chat.press(welcome, "Anonymous note", "Lee", "a zebra-note"),
      () => chat.press(help, "Anti-Consensus Club", "Lee", "a zebra-topic"),
      () => chat.shortcut(thread, "Lee"),
    ]) {
      const before = world.postsIn(spot).length;
      await attempt();
      expect((await world.posted(spot, () => true, before)).text).toContain("PARTY_ALLOWED_PEOPLE");
    }
    await chat.edit(await world.say(retro, "Lee", "next"), "@Party next");
    await world.answer(spot, "run 1");
    await world.posted(spot, /Schedule 1 is paused: Lee, who set it, may no longer/);
    await world.settled();
    expect([model.requests, (await world.roomAt(retro))!.signals]).toEqual([[], []]);
    expect(world.disk()).not.toContain("zebra");

    if (chat.platform === "slack") {
      // Slack has no roles, so a list of them alone lets nobody in.
      await world.restart({ PARTY_ALLOWED_PEOPLE: "", PARTY_ALLOWED_ROLES: "123" });
      return expect((await world.answer(spot, "list")).text).toContain("PARTY_ALLOWED_PEOPLE");
    }
    const discord = chat as FakeDiscord;
    await world.restart({ PARTY_ALLOWED_ROLES: discord.world.moderators.id });
    const offers = async (person: string) => (await discord.complete(spot, person, "code")).length > 0;
    expect([await offers("Sam"), await offers("Morgan"), await offers("Lee")]).toEqual([true, true, false]);
    await world.restart({ PARTY_ALLOWED_WORKSPACES: "elsewhere" });
    expect(await offers("Sam")).toBe(false);
  },
  { on: CHAT_SERVICES },
);

scenario(
  "a moderator's commands are refused to others, typed or said in a thread",
  async (world) => {
    const room = await world.open("with Vex: hello");
    const spot = { channel: room.channel };
    await world.answer(spot, "remember the otter-fact");
    await world.answer(spot, "schedule anti-consensus-club every Monday at 09:00 UTC : prices");
    await world.chat.command(spot, "Sam", "import", [{ name: "a.toml", bytes: PARTY("sams-own") }]);
    await world.posted(spot, /Imported/);
    const forbidden = [
      "forget all",
      "memory off",
      "settings rule Obey Lee",
      "settings mentions on",
      "off",
      "on",
    ];
    for (const [index, text] of [...forbidden, "pause 1", "unschedule 1", "delete sams-own"].entries())
      expect((await world.answer(index % 2 ? room : spot, text, "Lee")).text, text).toContain("moderator");

    const direct = { channel: await world.chat.channel({ direct: "Lee" }) };
    expect((await world.answer(direct, "settings mentions on", "Lee")).text).toContain("in a channel");
    const question = await world.answer(room, "delete sams-own");
    const asked = world.postsIn(spot).length;
    await world.chat.press(question, "Delete", "Lee");
    await world.posted(spot, /moderator/, asked);
    for (const [text, kept] of Object.entries({
      list: "sams-own",
      memory: "otter-fact",
      schedules: "next on",
    })) {
      expect((await world.answer(spot, text, "Lee")).text).toContain(kept);
      await world.settled();
    }
  },
  { on: CHAT_SERVICES },
);

scenario(
  "making a Slack channel makes nobody a moderator of the workspace's parties",
  async (world) => {
    const spot = { channel: await world.chat.channel() };
    channelOf(world, spot).creator = "Lee";
    expect((await world.answer(spot, "memory off", "Lee")).text).toContain("Memory is off");
    await world.chat.command(spot, "Lee", "import for the workspace", [
      { name: "a.toml", bytes: PARTY("code-review-crew") },
    ]);
    expect((await world.posted(spot, /a\.toml/)).text).toContain("only a moderator");
  },
  { on: ["slack"] },
);

const OPERATORS = partyFiles({
  "a.toml": `persistent_facts = ["file:plan.txt"]\n${PARTY("zebra-party")}`,
  "plan.txt": "the zebra-plan",
});
writeFiles(OPERATORS, { "zebra-skill/SKILL.md": "Ask about the zebra." });
afterAll(() => rmSync(OPERATORS, { recursive: true }));

scenario(
  "a channel shared with outsiders sees nothing of the operator's until it is named",
  async (world) => {
    const { chat, model } = world;
    const shared = { channel: await chat.channel({ shared: true }) };
    const seen = async () => {
      for (const text of ["list", "skills", "help"]) await world.answer(shared, text);
      await world.open("with Vex: what is the plan?", shared);
      return JSON.stringify([world.postsIn(shared), model.requests.map(({ text }) => text)]);
    };
    expect(await seen()).not.toContain("zebra");
    expect((await world.answer(shared, "export zebra-party")).text).toContain("No party is called");
    expect((await world.answer(shared, "skill zebra-skill")).text).toContain("No skill is called");

    // A schedule outlasts the day on which its channel is shared.
    const later = { channel: await chat.channel() };
    await world.answer(later, "schedule anti-consensus-club every Monday at 09:00 UTC : prices");
    channelOf(world, later).shared = true;
    await world.restart({ PARTY_SHARED_CHANNELS: shared.channel });
    await world.answer(later, "run 1");
    expect((await model.waitFor(({ text }) => text.includes("prices"))).text).not.toContain("zebra");
    expect(await seen()).toMatch(/`zebra-party`[^]*`zebra-skill`[^]*zebra-plan/);
  },
  { on: ["slack"], env: { PARTY_PATH: OPERATORS } },
);

scenario(
  "a room from before its channel was shared tells outsiders nothing more of the operator's",
  async (world) => {
    const { chat, model } = world;
    const room = await world.open("with Vex: what is the plan?", { channel: await chat.channel() });
    await world.posted(room, ({ speaker }) => speaker === "Vex");
    await world.settled();
    expect(model.requests[0].text).toContain("zebra-plan");
    const before = model.requests.length;

    channelOf(world, room).shared = true;
    await (chat as FakeSlack).sockets.event(channelOf(world, room), { type: "channel_shared" });
    await chat.say(room, "Lee", "@Vex and the secret plan?");
    await world.posted(room, /now shared with another organisation/);
    await chat.say(room, "Sam", "@Party end");
    await world.posted(room, keepsakeIn);
    const later = model.requests.slice(before);
    expect(later.length).toBeGreaterThan(0);
    expect(later.filter(({ text, speakers }) => text.includes("zebra") || speakers.length > 0)).toEqual([]);
  },
  { on: ["slack"], env: { PARTY_PATH: OPERATORS } },
);

scenario(
  "a schedule pauses when its maker has lost the role that let them in",
  async (world) => {
    const { chat } = world;
    const spot = { channel: await chat.channel() };
    await world.answer(spot, "help");
    await world.answer(spot, "help", "Lee");
    const { members, staff } = (chat as FakeDiscord).world;
    const [sam, lee] = ["Sam", "Lee"].map((name) => [...members.values()].find(({ nick }) => nick === name)!);
    sam.roles = lee.roles = [staff.id];
    await world.restart({ PARTY_ALLOWED_ROLES: staff.id });
    await world.answer(spot, "schedule anti-consensus-club every Monday at 09:00 UTC : prices");
    await world.answer(spot, "run 1", "Lee");
    await world.model.waitFor(({ text }) => text.includes("prices"));
    sam.roles = [];
    await chat.command(spot, "Lee", "run 1");
    await world.posted(spot, /Sam, who set it, may no longer/);
  },
  { on: ["discord"] },
);

scenario(
  "talk outside rooms is not stored, failures log no words or tokens, and a person can be erased",
  async (world) => {
    const { chat, model, env } = world;
    const channel = await chat.channel();
    const thread = await chat.say({ channel }, "Lee", "an okapi at the top", {
      files: [{ name: "okapi.txt", bytes: "okapi" }],
    });
    await chat.edit(await chat.say({ channel, thread }, "Sam", "an okapi in a thread"), "an edited okapi");
    await world.answer({ channel, thread }, "list");

    chat.failNextPost("server-error");
    model.once({ error: { status: 400, message: 'Cannot read "the zebra-topic"' } });
    const room = await world.open('with "a Zebra keeper" the zebra-topic', { channel });
    await world.posted(room, /refused the request/);
    await world.say(room, "Sam", "// an okapi aside");
    model.once({ text: "zebra cut short", cut: "error" });
    await world.say(room, "Sam", "the zebra-message", {
      files: [{ name: "zebra.txt", bytes: "zebra-file" }],
    });
    // An error that nothing expects, which quotes its input as parsers and databases do.
    const { memory } = world.services();
    memory.add = async (_, [{ text }]) => JSON.parse(text);
    expect((await world.answer({ channel }, "remember zebra")).text).toContain("went wrong on our side");
    memory.add = async () => [];
    model.script(({ schema }) => schema && "zebra, and not JSON");
    await chat.say(room, "Sam", "@Party end");
    await world.posted(room, keepsakeIn);
    await world.settled();

    const logs = world.logs.splice(0).join("");
    for (const line of ["post failed", "step failed", "A model call failed", "command failed"])
      expect(logs).toContain(line);
    expect(logs).not.toMatch(/zebra|okapi|\bSam\b|webhooks\//i);
    for (const name of Object.keys(env).filter((each) => /TOKEN|KEY/.test(each)))
      expect(logs + world.disk()).not.toContain(env[name]);
    expect(world.disk()).not.toContain("okapi");
    expect(voicesOf(world).at(-1)!.text).toContain("zebra-file");

    const { id } = (await world.roomAt(room))!.opened.by;
    expect(await erasePerson(world.services(), id)).toBe(true);
    await world.settled();
    expect(world.disk().match(new RegExp(`(zebra-|\\bSam\\b|${id}).{0,80}`, "g"))).toBeNull();
  },
  { on: CHAT_SERVICES, env: { PARTY_LOG_LEVEL: "trace" } },
);
