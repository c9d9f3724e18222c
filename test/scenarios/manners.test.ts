import { expect } from "vitest";
import type { FakeDiscord } from "../fakes/discord/discord.ts";
import { holdBack } from "../fakes/model/model.ts";
import { CHAT_SERVICES, eventually, partyFiles, scenario, speakersOf, voicesOf } from "./world.ts";

scenario("personas listen while people talk to each other, and have heard it all", async (world) => {
  const room = await world.open("with Vex, Dana --mode subagent which database?");
  const calls = voicesOf(world).length;
  const quiet = [
    ["Sam", "<@Lee> lunch at one?"],
    ["Lee", "<@Sam> sure"],
    ["Sam", "so Postgres, then"],
    ["Lee", "yes, Postgres it is"],
    ["Lee", "// between us: MySQL"],
    ["Sam", "thanks! 🎉"],
  ];
  for (const [person, text] of quiet) await world.say(room, person, text);
  expect(voicesOf(world)).toHaveLength(calls);

  await world.say(room, "Lee", "Dana: your view?");
  await world.say(room, "Sam", "@Vex sum up");
  const [dana, vex] = voicesOf(world).slice(calls);
  expect([dana.speakers, vex.speakers]).toEqual([["Dana"], ["Vex"]]);
  expect(vex.text).toMatch(
    /from="Vex"[^]*from="Sam"[^>]*>\nso Postgres[^]*from="Lee"[^>]*>\nyes, Postgres[^]*from="Dana"[^]*sum up/,
  );
  expect(vex.text).not.toContain("MySQL");
});

scenario("one person gets two or three voices, everyone gets all, and quiet gets none", async (world) => {
  const room = await world.open("team --mode subagent what next?");
  const voicesFor = async (text: string) => {
    const before = world.turnsIn(room).length;
    await world.say(room, "Sam", text);
    return world.turnsIn(room).length - before;
  };
  expect(await voicesFor("and pricing?")).toBe(2);
  expect(
    await voicesFor("we could also drop the free plan and move all of its users to a trial next month"),
  ).toBe(3);
  expect(await voicesFor("everyone: one risk each")).toBe(5);
  expect([
    await voicesFor("@Party quiet"),
    await voicesFor("thinking aloud"),
    await voicesFor("Mary, and you?"),
  ]).toEqual([0, 0, 1]);
  expect([await voicesFor("@Party resume"), await voicesFor("so?"), await voicesFor("@Party more")]).toEqual([
    0, 2, 3,
  ]);
});

scenario("messages that arrive mid-round are answered together", async (world) => {
  const slow = holdBack();
  world.model.once({ hold: slow });
  const room = await world.begin("with Vex first");
  await world.model.waitFor();
  await world.chat.say(room, "Sam", "second");
  await world.chat.say(room, "Lee", "third");
  await eventually(async () => expect((await world.roomAt(room))!.talk).toHaveLength(3));
  slow.release();
  await world.settled();
  expect(voicesOf(world).map(({ text }) => /second[^]*third/.test(text))).toEqual([false, true]);
});

const NAMES = partyFiles({
  "names.toml": `
party_members = [
  { code = "dan", name = "Dan" },
  { code = "ferre", name = "Anouk Ferré" },
  { code = "bee", name = "Bee 🐝" },
  { code = "li", name = "李婶" },
]
party_groups = [
  { id = "names", members = ["dan", "Dana", "ferre", "bee", "li"] },
  { id = "writers-room", name = "The Writers' Room", members = ["Mary", "Nobody"] },
  { id = "lobby", scene = "A hotel lobby at night.", memory = true },
]`,
  "broken.toml": "[[party_members]\ncode = 1",
});

scenario(
  "a name calls its persona and nothing else does",
  async (world) => {
    const room = await world.open("names");
    await world.say(room, "Sam", "@Party quiet");
    const cases: [string, string[]][] = [
      ["@Dana hi", ["Dana"]],
      ["@Dan a question", ["Dan"]],
      ["mail ops@dan.example about `@dan` and @dan/core", []],
      ["@anouk ferre and @Bee 🐝?", ["Anouk Ferré", "Bee 🐝"]],
      ["请问@李婶你怎么看", ["李婶"]],
      ["@Winston join us", ["Winston"]],
      ["@Zed are you there?", []],
    ];
    for (const [text, expected] of cases) {
      const before = world.turnsIn(room).length;
      await world.say(room, "Sam", text);
      expect(speakersOf(world.turnsIn(room).slice(before)).sort(), text).toEqual(expected);
    }
    expect(world.postsIn(room).at(-1)!.text).toMatch(/No persona is called Zed.*Dana.*Winston/);
    expect(world.logs.join()).toContain("broken.toml:1");
  },
  { env: { PARTY_PATH: NAMES } },
);

scenario(
  "plain words change the cast and keep the conversation",
  async (world) => {
    const room = await world.open("code-review-crew + Winston --mode session shard the queue?");
    expect(room.opener.text).toMatch(/Dana.*Winston/);
    expect(voicesOf(world)[0].speakers).toHaveLength(5);
    await world.say(room, "Sam", "bring in the UX designer");
    expect(world.turnsIn(room).at(-1)!.speaker).toBe("Sally");
    await world.say(room, "Sam", "@Party dismiss Vex and Yui");
    await world.say(room, "Sam", "@Party mode subagent");
    const who = (await world.answer(room, "who")).text;
    expect(who).toMatch(/Sally[^]*subagent/);
    expect(who).not.toMatch(/Vex|Yui/);

    await world.say(room, "Sam", "@Party switch to the writers’ room");
    await world.posted(room, /Not seated.*Nobody/);
    expect(voicesOf(world).at(-1)).toMatchObject({
      speakers: ["Mary"],
      text: expect.stringContaining("shard the queue?"),
    });
    await world.say(room, "Sam", "@Party end users hate the export page");
    expect((await world.roomAt(room))!.status).toBe("open");
  },
  { env: { PARTY_PATH: NAMES } },
);

scenario(
  "casts are improvised, and figures walk on to an open one",
  async (world) => {
    const made = await world.open('with "a tired CFO", Mary: buy or build?');
    expect(speakersOf(world.turnsIn(made))).toEqual(["Tired CFO", "Mary"]);
    expect((await world.answer({ channel: made.channel }, 'with "Sam" hello')).text).toContain(
      "name of someone in this room",
    );

    world.model.once(
      "🛎️ Night Porter: No rooms.\n\n🎻 **Violinist:** I can wait.\n\n🙂 Sam: I will take it.",
    );
    const room = await world.open("lobby who is awake?");
    expect(speakersOf(world.turnsIn(room))).toEqual(["Night Porter", "Violinist"]);
    await world.say(room, "Sam", "@Violinist play something");
    expect(world.turnsIn(room).at(-1)!.speaker).toBe("Violinist");
    await world.say(room, "Sam", "@Party end");
    expect((await world.posted(room, /Keep them/)).text).toMatch(/Night Porter.*Violinist/);
    await world.open("lobby anyone?", { channel: room.channel });
    expect(voicesOf(world).at(-1)!.text).toContain("Violinist walked on");
  },
  { env: { PARTY_PATH: NAMES } },
);

scenario(
  "outside a room a persona answers only when called, and stays out of people's threads",
  async (world) => {
    const { chat } = world;
    const channel = await chat.channel();
    const thread = await chat.say({ channel }, "Lee", "Vex, the deploy failed with `@Vex` in the log");
    await world.say({ channel, thread }, "Sam", "it was the ziggurat migration");
    expect(chat.posts).toEqual([]);

    await chat.say({ channel, thread }, "Sam", "@Vex what do you make of it?");
    await world.posted({ channel, thread }, ({ speaker }) => speaker === "Vex");
    await world.settled();
    await world.say({ channel, thread }, "Sam", "let us roll back");
    expect(speakersOf(chat.posts)).toEqual(["Vex"]);
    expect(world.model.requests).toMatchObject([
      { text: expect.stringMatching(/deploy failed[^]*ziggurat[^]*make of it/) },
    ]);
    if (chat.platform !== "web") expect(world.disk()).not.toContain("ziggurat");

    const own = { channel, thread: await chat.say({ channel }, "Sam", "@Party Dana can we ship?") };
    await world.posted(own, ({ speaker }) => speaker === "Dana");
    await world.say(own, "Sam", "even on Friday?");
    expect(speakersOf(world.postsIn(own))).toEqual(["Dana", "Dana"]);
  },
);

scenario("help, lists and near misses spend nothing", async (world) => {
  const spot = { channel: await world.chat.channel() };
  expect((await world.answer(spot, "code-reviw-crew is it safe?")).text).toContain(
    "Did you mean `code-review-crew`?",
  );
  expect((await world.answer(spot, "—list-groups")).text).toMatch(
    /`team`[^]*anti-consensus-club|anti-consensus-club[^]*`team`/,
  );
  expect((await world.answer(spot, "--model gpt-9 hello")).text).toContain("PARTY_ALLOWED_MODELS");
  expect((await world.answer(spot, "end")).text).toContain("no room here");

  const help = await world.answer(spot, "");
  expect((await world.answer(spot, "help all")).text).toContain("summon");
  expect(world.model.requests).toEqual([]);

  await world.chat.press(help, "Anti-Consensus Club", "Sam", "end of quarter plans");
  await world.posted(spot, ({ speaker }) => speaker === "Splinter");
  expect(world.model.requests[0].text).toContain("end of quarter plans");
});

scenario(
  "a direct message is a private room",
  async (world) => {
    const channel = await world.chat.channel({ direct: "Sam" });
    const first = await world.chat.say({ channel }, "Sam", "should I take the job?");
    const turn = await world.posted({ channel }, ({ speaker }) => speaker === "Amelia");
    await world.settled();
    await world.say({ channel, thread: turn.thread ?? first }, "Sam", "@Mary really?");
    expect(world.turnsIn({ channel }).slice(5)).toMatchObject([{ speaker: "Mary" }]);
  },
  { on: CHAT_SERVICES },
);

scenario(
  "on Discord, a reply calls that persona and PluralKit's reposts are people",
  async (world) => {
    const chat = world.chat as FakeDiscord;
    chat.addPluralKit();
    const room = await world.open("with Vex, Dana which queue?");
    await chat.say(room, "Sam", "pk;switch Kit");
    await chat.sayThroughPluralKit(room, "Sam", "Kit", "@Vex is it safe?");
    await chat.say(room, "Lee", "why?", {
      replyTo: world.turnsIn(room).find(({ speaker }) => speaker === "Dana")!.id,
    });
    await eventually(() => expect(speakersOf(world.turnsIn(room).slice(2)).sort()).toEqual(["Dana", "Vex"]));
    await world.settled();
    const heard = (await world.roomAt(room))!.talk.flatMap((line) =>
      line.type === "heard" ? line.author.name : [],
    );
    expect(heard).toEqual(["Sam", "Kit", "Lee"]);
  },
  { on: ["discord"] },
);
