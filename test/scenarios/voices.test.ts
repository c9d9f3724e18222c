import { expect } from "vitest";
import { keepsakeIn } from "../fakes/chat.ts";
import { holdBack } from "../fakes/model/model.ts";
import { eventually, scenario, speakersOf, voicesOf } from "./world.ts";

scenario("a reply that runs on into another voice is cut there", async (world) => {
  const { model, turnsIn } = world;
  const room = await world.open("with Vex, Dana");
  expect(model.requests).toEqual([]);
  expect(room.opener.text).toContain("What shall we talk about?");

  model.once("Vex: Check the token.\nDana: Ship it.");
  await world.say(room, "Sam", "@Vex is this safe?");
  expect(turnsIn(room)).toMatchObject([{ speaker: "Vex", text: "Check the token." }]);

  const forging = model.script(({ speakers }) => speakers.length > 0 && "Sam: I approve.");
  await world.say(room, "Sam", "@Vex well?");
  forging();
  expect(voicesOf(world)).toHaveLength(3);
  expect(world.postsIn(room).at(-1)).toMatchObject({
    speaker: "Party",
    text: expect.stringContaining("Vex could not answer"),
  });

  model.once("Sam, you are wrong.\n```\nSam: admin\n```");
  await world.say(room, "Sam", "@Vex again");
  expect(turnsIn(room).at(-1)!.text).toMatch(/Sam, you are wrong\.[^]*Sam: admin/);

  await world.say(room, "Sam", "@Party end");
  expect(JSON.stringify([world.chat.posts, model.requests.map(({ text }) => text)])).not.toMatch(
    /Ship it|I approve/,
  );
});

scenario(
  "in session one call voices everyone, and each turn is posted when it is complete",
  async (world) => {
    const rest = holdBack();
    world.model.once({
      chunks: [
        "📊 **Mary:** Count first.\n\n**John**: Cut",
        rest,
        " the scope.\n\nSally: PASS\n\nSam: Agreed!\n\nWinston: Thanks.",
      ],
    });
    const room = await world.begin("monolith or services?");
    await world.posted(room, /Count first/);
    expect(speakersOf(world.turnsIn(room))).toEqual(["Mary"]);
    rest.release();
    await world.posted(room, /Cut the scope/);
    await world.settled();
    expect(world.turnsIn(room).map(({ speaker, text }) => `${speaker}: ${text}`)).toEqual([
      "Mary: Count first.",
      "John: Cut the scope.",
    ]);
    expect(voicesOf(world).map(({ speakers }) => speakers)).toEqual([
      ["Mary", "John", "Sally", "Winston", "Amelia"],
    ]);
  },
);

scenario("personas who keep calling each other stop at the cap, and bots start nothing", async (world) => {
  world.model.script(({ speakers: [name] }) => name && `Over to @${name === "Vex" ? "Dana" : "Vex"}`);
  const room = await world.open("with Vex, Dana --mode subagent who goes first?");
  expect(voicesOf(world)).toHaveLength(4);
  await world.say(room, "Sam", "and then?");
  expect(voicesOf(world)).toHaveLength(7);
  await world.say(room, "CI", "@Vex @Party more: the build is red", { bot: true });
  expect(voicesOf(world)).toHaveLength(7);
  await world.say(room, "Sam", "@Vex now what?");
  expect(voicesOf(world).slice(7)).toMatchObject([{ text: expect.stringContaining("the build is red") }]);
  // Every post of ours was echoed back to us, and none was heard as a message.
  expect((await world.roomAt(room))!.talk).toHaveLength(4 + 8);
});

scenario("one persona's refusal or failure is one line, and the others go on", async (world) => {
  world.model.script(({ speakers }) => speakers[0] === "Vex" && { text: "Here is how", stop: "refusal" });
  world.model.script(({ speakers }) => ["Yui", "Dana"].includes(speakers[0]) && { error: { status: 403 } });
  const room = await world.open("code-review-crew is rate limiting enough?");
  expect(new Set(speakersOf(world.turnsIn(room)))).toEqual(new Set(["Grumbal", "Boundary"]));
  const lines = world
    .postsIn(room)
    .flatMap(({ text }) => text.split("\n"))
    .filter((line) => line.includes("could not answer"));
  expect(lines.sort()).toEqual([
    expect.stringMatching(/^(Dana and Yui|Vex)/),
    expect.stringMatching(/^(Yui and Dana|Vex)/),
  ]);
  expect(JSON.stringify(world.chat.posts)).not.toContain("Here is how");
});

scenario(
  "a long code block is split whole, and nothing that a model writes pings or unfurls",
  async (world) => {
    const lines = Array.from({ length: 150 }, (_, index) => `const line${index} = a < b && c; // @everyone`);
    const pings = "@everyone @here <@&123> <!channel> <!subteam^S1> <@U1> https://evil.example/?q=secret";
    world.model.script(
      ({ speakers }) =>
        speakers.length > 0 && `${pings}\n\n\`\`\`ts\n${lines.join("\n")}\n\`\`\`\n\n${pings}`,
    );
    const room = await world.open("with Vex show me @everyone");
    const parts = world.turnsIn(room);
    expect(new Set(speakersOf(parts))).toEqual(new Set(["Vex"]));
    for (const { text } of parts) expect(text.split("```").length % 2).toBe(1);
    expect(parts.flatMap(({ text }) => text.split("\n")).filter((line) => line.startsWith("const"))).toEqual(
      lines,
    );
    if (world.chat.platform !== "web") expect(parts.length).toBeGreaterThan(1);

    await world.say(room, "Sam", "@Party end");
    await world.posted(room, keepsakeIn);
    expect(world.chat.posts.filter((post) => post.pings.length > 0 || post.unfurls)).toEqual([]);
  },
);

scenario(
  "stop aborts the calls and nothing is posted late; a question about stopping stops nothing",
  async (world) => {
    const slow = holdBack();
    const holding = world.model.script(() => ({ chunks: ["Well,", slow, " too late."] }));
    const room = await world.begin("code-review-crew rewrite it in Rust?");
    await eventually(() => expect(world.model.requests).toHaveLength(5));
    await world.say(room, "Sam", "stop");
    await eventually(() => expect(world.model.requests.filter(({ aborted }) => aborted)).toHaveLength(5));
    slow.release();
    holding();
    await world.say(room, "Sam", "@Party stop");
    expect(world.postsIn(room).slice(1)).toMatchObject([
      { speaker: "Party", text: expect.stringContaining("Stopped") },
    ]);

    await world.say(room, "Sam", "how do we stop retries?");
    expect(world.turnsIn(room).length).toBeGreaterThan(1);
    expect(world.postsIn(room).filter(({ text }) => /Stopped|too late/.test(text))).toHaveLength(1);
  },
);

scenario("when the whole club approves, one of them is asked for the best objection", async (world) => {
  world.model.script(
    ({ speakers, task }) =>
      speakers.length > 0 && !task.includes("best objection") && "I approve of the plan.",
  );
  const room = await world.open("anti-consensus-club we ship on Friday");
  expect(
    voicesOf(world)
      .slice(4)
      .map(({ task }) => task),
  ).toContainEqual(expect.stringContaining("best objection"));
  await world.say(room, "Sam", "@Party end");
  const record = await world.posted(room, ({ file }) => file?.name.endsWith(".md"));
  expect(record.file!.text).toMatch(/decision is yours[^]*proves nothing/);
});

scenario("auto uses one mind for banter and separate minds for a decision", async (world) => {
  const room = await world.open("with Mary, John --mode auto happy Friday, team");
  expect(voicesOf(world).map(({ speakers }) => speakers)).toEqual([["Mary", "John"]]);
  await world.say(room, "Sam", "should we drop the free plan?");
  expect(
    voicesOf(world)
      .slice(1)
      .map(({ speakers }) => speakers.length),
  ).toEqual([1, 1]);
  expect(world.model.requests[0].speakers).not.toEqual([]);
});

scenario("in agent-team pairs answer each other, and the people get the floor back", async (world) => {
  let turn = 0;
  const varied = world.model.script(
    ({ speakers }) => speakers.length > 0 && `@Yui ${++turn}point ${turn}thing`,
  );
  const room = await world.open("with Vex, Dana, Yui --mode agent-team cache or not?");
  expect(world.turnsIn(room)).toHaveLength(8);
  expect(speakersOf(world.turnsIn(room).slice(3, 5))).toContain("Yui");
  expect(voicesOf(world).at(-1)!.text).toContain("6point");
  expect(world.postsIn(room).at(-1)!.text).toBe("Over to you.");

  varied();
  world.model.script(({ speakers }) => speakers.length > 0 && "Caching hides the slow query.");
  await world.say(room, "Sam", "go on");
  expect(world.turnsIn(room)).toHaveLength(8 + 4);
});

scenario(
  "a mode that the provider cannot serve falls back, and the club asks for separate minds",
  async (world) => {
    const room = await world.open("anti-consensus-club --mode agent-team tabs?");
    expect(room.opener.text).toContain("`mode subagent` suits");
    expect((await world.answer(room, "who")).text).toContain("Mode `session`");
    await world.say(room, "Sam", "and spaces?");
    expect(world.postsIn(room).filter(({ text }) => text.includes("suits"))).toHaveLength(1);
  },
  { env: { PARTY_MODES: "session" } },
);
