import { expect } from "vitest";
import { eventually, idOf, scenario, voicesOf, type World } from "./world.ts";

const learn = ({ model }: World, text: string, from: string) =>
  model.script(
    (request) =>
      request.fields.includes("entries") &&
      request.text.includes(from) && {
        json: { entries: [{ type: "callback", text, by: "Mary", sources: [idOf(request.text, from)] }] },
      },
  );

scenario(
  "next week the channel's party picks up where it left off, and no other channel does",
  async (world) => {
    learn(world, "The project is called Kingfisher.", "our secret plan");
    const channel = await world.chat.channel({ private: true });
    const first = await world.open("our secret plan", { channel });
    await world.say(first, "Sam", "what is the risk?");
    await world.say(first, "Sam", "and the cost?");
    await eventually(async () =>
      expect(await world.services().memory.list((await world.roomAt(first))!.place)).toHaveLength(1),
    );
    await world.restart();

    // By mention this time, which reports the channel differently from a command.
    const thread = await world.chat.say({ channel }, "Lee", "@Party where were we?");
    await world.posted({ channel, thread }, ({ speaker }) => speaker === "Amelia");
    expect(voicesOf(world).at(-1)!.text).toContain("Kingfisher");
    expect(voicesOf(world).at(-1)!.text).not.toContain("what is the risk?");
    expect((await world.answer({ channel }, "memory")).text).toMatch(/`1`.*Kingfisher.*thread/);

    await world.settled();
    const calls = world.model.requests.length;
    const elsewhere = await world.open("where were we?");
    await world.answer({ channel: elsewhere.channel }, "memory");
    await world.say(elsewhere, "Sam", "@Party end");
    await world.open("code-review-crew a party whose memory is off", { channel });
    expect(
      JSON.stringify([
        world.model.requests.slice(calls).map(({ text }) => text),
        world.postsIn({ channel: elsewhere.channel }),
      ]),
    ).not.toContain("Kingfisher");
  },
);

scenario("every party reads the channel's facts until they are forgotten", async (world) => {
  const room = await world.open("with Vex when do we deploy?");
  const spot = { channel: room.channel };
  const lastPrompt = () => voicesOf(world).at(-1)!.text;
  await world.answer(spot, "remember we deploy on Tuesdays");
  await world.answer(room, "remember the codeword is marmalade");
  await world.say(room, "Sam", "so?");
  expect(lastPrompt()).toContain("marmalade");

  const next = await world.open("with Dana ship?", spot);
  expect(lastPrompt()).toMatch(/Tuesdays[^]*marmalade/);
  expect((await world.answer(spot, "forget 2", "Lee")).text).toMatch(
    /^Forgotten:\s+- `2` \(fact by Sam\) \(\[thread/,
  );
  await world.say(next, "Sam", "now?");
  expect(lastPrompt()).toContain("Tuesdays");
  expect(lastPrompt()).not.toContain("marmalade");
  // The web room is its own chat service, so it keeps the message that asked.
  if (world.chat.platform !== "web") expect(world.disk()).not.toContain("marmalade");

  for (const text of ["memory off", "forget all", "off", "settings mode auto"])
    expect((await world.answer(spot, text, "Lee")).text).toContain("Only a moderator");
  await world.answer(spot, "memory off", "Morgan");
  await world.say(next, "Sam", "and now?");
  expect(lastPrompt()).not.toContain("Tuesdays");
  expect((await world.answer(spot, "remember this")).text).toContain("Memory is off");
});

scenario("a moderator sets the channel's defaults, and can silence the bot", async (world) => {
  const spot = { channel: await world.chat.channel() };
  for (const text of [
    "party anti-consensus-club",
    "mode session",
    "language German",
    "rule No talk of rewrites.",
  ])
    await world.answer(spot, `settings ${text}`, "Morgan");
  const room = await world.open("what now?", spot);
  expect(voicesOf(world)).toMatchObject([
    {
      speakers: ["Level", "Wildcard", "Killjoy", "Splinter"],
      text: expect.stringMatching(/No talk of rewrites[^]*German/),
    },
  ]);

  await world.answer(spot, "off", "Morgan");
  await world.settled();
  await world.say(room, "Sam", "@Level hello?");
  expect((await world.answer(spot, "anything")).text).toContain("off in this channel");
  expect(voicesOf(world)).toHaveLength(1);
  await world.answer(spot, "on", "Morgan");
  await world.open("back again", spot);
  expect(voicesOf(world)).toHaveLength(2);
});
