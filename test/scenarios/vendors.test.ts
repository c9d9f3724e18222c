import { expect, onTestFinished, test } from "vitest";
import { keepsakeIn } from "../fakes/chat.ts";
import { startModel } from "../models/set-up.ts";
import { createWorld, type WorldOptions } from "./world.ts";

async function worldWith(env: WorldOptions["env"]) {
  const world = await createWorld(["web"], { env });
  onTestFinished(async () => {
    const faults = world.faults();
    await world.close();
    expect(faults).toEqual([]);
  });
  return world;
}

const speakersAt = ({ requests }) =>
  [...new Set<string>(requests.splice(0).flatMap(({ speakers }) => speakers))].sort();

test("one setting spreads a cast, each keeps its model, and the record says who ran on what", async () => {
  const other = await startModel({ chat: "gemini" });
  const world = await worldWith({ ...other.provider("gemini"), PARTY_CAST_MODELS: "haiku,gemini/flash" });
  const room = await world.open("with Mary, John, Sally: should we drop the free plan?");
  await world.say(room, "Sam", "@everyone what would change your mind?");
  expect([speakersAt(world.model), speakersAt(other)]).toEqual([["Mary", "Sally"], ["John"]]);

  await world.answer(room, "dismiss Mary");
  await world.answer(room, "summon Winston");
  await world.settled();
  expect((await world.answer(room, "who")).text).toMatch(
    /John.*gemini\/flash\n.*Sally.*haiku-5-5\n.*Winston.*haiku-5-5/,
  );

  await world.restart({ PARTY_CAST_MODELS: "" });
  await world.say(room, "Sam", "@John and now?");
  expect(speakersAt(other)).toEqual([]);
  await world.say(room, "Sam", "@Party end");
  const record = await world.posted(room, keepsakeIn);
  for (const { text } of record.files!) {
    expect(text).toMatch(/Mary, Sally, Winston, John \(claude-haiku-5-5\)/);
    expect(text).toMatch(/John \(gemini\/flash\)/);
    expect(text).toMatch(/Party \(claude-sonnet-5-6\)/);
  }
});

test("a model that is named in a running room takes the place of the dealt ones", async () => {
  const other = await startModel({ chat: "gemini" });
  const world = await worldWith({ ...other.provider("gemini"), PARTY_CAST_MODELS: "haiku,gemini/flash" });
  const room = await world.open("with Mary, John: should we drop the free plan?");
  expect([speakersAt(world.model), speakersAt(other)]).toEqual([["Mary"], ["John"]]);

  await world.say(room, "Sam", "@Party --model haiku with Sally, Winston: and the trial?");
  expect([speakersAt(world.model), speakersAt(other)]).toEqual([["Sally", "Winston"], []]);
});

test.each(["llamacpp", "ollama"] as const)("a room outgrows the context of %s and goes on", async (chat) => {
  const local = await startModel({ chat, context: 6000 });
  const world = await worldWith({ ...local.env, ANTHROPIC_BASE_URL: "", ANTHROPIC_API_KEY: "" });
  const file = { name: "a.js", bytes: "eval(input);\n".repeat(3000) };
  const review = world.postsIn(await world.open("review", { files: [file] })).map((post) => post.text);
  expect(review.filter((post) => post.includes("holds 6,000 tokens"))).toHaveLength(1);
  expect(review.join()).not.toContain("oldest");

  const room = await world.open("with Mary: should we drop the free plan?");
  for (let note = 0; note < 8; note++)
    await world.say(room, "Sam", `@Mary note-${note} ${"and more of the same ".repeat(160)}`);
  expect(world.turnsIn(room)).toHaveLength(9);
  const { text } = local.requests.findLast(({ speakers }) => speakers.length > 0)!;
  expect(text).toMatch(/free plan[^]*note-7/);
  expect(text).not.toContain("note-0");

  local.requests.length = 0;
  await world.say(room, "Sam", "@Party end");
  const read = local.requests
    .filter(({ fields }) => fields.includes("takeaways"))
    .map((request) => request.text);
  expect(new Set(read.join().match(/note-\d/g)).size).toBe(8);
  const posts = world
    .postsIn(room)
    .map((post) => post.text)
    .join("\n");
  expect(posts).toContain("longer than a prompt (4,500 tokens");
  expect(posts).not.toContain("does not fit in the context");
});
