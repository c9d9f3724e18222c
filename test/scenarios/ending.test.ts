import { expect } from "vitest";
import { keepsakeIn } from "../fakes/chat.ts";
import type { FakeDiscord } from "../fakes/discord/discord.ts";
import { eventually, idOf, scenario, voicesOf, type World } from "./world.ts";

const filesIn = (world: World, spot: Parameters<World["postsIn"]>[0]) =>
  world.postsIn(spot).flatMap(({ files = [] }) => files.map(({ name }) => name.split(".").at(-1)));

scenario("the record holds what people decided, and a reopened room's record replaces it", async (world) => {
  world.model.once("We should rewrite it all in Rust.");
  world.model.script(({ fields, text }) => {
    const cite = (quote: string, said: string) => ({ text: said, quote, sources: [idOf(text, quote)] });
    const decisions = [
      cite("We go with Postgres", "Use Postgres."),
      cite("rewrite it all in Rust", "Rewrite in Rust."),
    ];
    return (
      fields.includes("takeaways") && {
        json: { title: "Database", takeaways: [], decisions, disagreements: [], actions: [], voices: [] },
      }
    );
  });
  const room = await world.open("with Vex which database?");
  await world.say(room, "Sam", "<@Lee> We go with Postgres");
  world.model.read({ "a wrap": { to: "host", commands: ["end"], unsure: true } });
  await world.say(room, "Sam", "that's a wrap, thanks all");
  expect(voicesOf(world)).toHaveLength(1);
  await world.chat.press(await world.posted(room, /did you mean `end`/), "end", "Sam");
  const record = (await world.posted(room, ({ file }) => file?.name.endsWith(".md"))).file!.text;
  expect(record).toMatch(
    /people made\s+- Use Postgres.\s+- Sam: .*\]\(http.*\s+## Proposed, not decided\s+- Rewrite in Rust/,
  );
  await world.settled();

  await world.say(room, "Lee", "glad that is settled");
  expect(voicesOf(world)).toHaveLength(1);
  await world.chat.say(room, "Sam", "@Vex one more thing");
  await eventually(() => expect(world.turnsIn(room)).toHaveLength(2));
  expect(voicesOf(world)[1].text).toMatch(/which database[^]*glad that is settled[^]*one more thing/);
  await world.say(room, "Sam", "@Party end --no-keepsake");
  expect(filesIn(world, room)).toEqual(["md", "html", "md"]);
  expect((await world.answer({ channel: room.channel }, "records")).text.match(/Database/g)).toHaveLength(1);

  await world.open("code-review-crew --mode session what do we run on?", { channel: room.channel });
  expect(voicesOf(world).at(-1)!.text).toContain("Use Postgres.");
});

scenario(
  "an idle room ends with a record, even without the model; a mention's thread just ends",
  async (world) => {
    world.model.script(({ schema }) => schema && { error: { status: 403 } });
    const room = await world.begin("with Vex anyone there?");
    const mention = {
      channel: room.channel,
      thread: await world.chat.say({ channel: room.channel }, "Sam", "@Dana quick one"),
    };
    const record = await world.posted(room, ({ file }) => file?.name.endsWith(".md"));
    expect(record.file!.text).toMatch(/lacks[^]*Vex/);
    await eventually(async () => expect((await world.roomAt(mention))?.status).toBe("ended"));
    expect(world.postsIn(mention)).toMatchObject([{ speaker: "Dana" }]);
  },
  { env: { PARTY_IDLE_MINUTES: "0.02" } },
);

scenario(
  "an ended room's transcript expires, and its record stays",
  async (world) => {
    const room = await world.open("with Vex a topic");
    await world.say(room, "Sam", "<@Lee> a passing remark about walruses");
    await world.chat.press(room.opener, "End", "Sam");
    await world.posted(room, keepsakeIn);
    await eventually(async () => expect(await world.roomAt(room)).toBeUndefined());
    await eventually(() => expect(world.disk()).not.toContain("walruses"));
    expect((await world.answer({ channel: room.channel }, "records")).text).toContain("Vex");
  },
  { env: { PARTY_TRANSCRIPT_DAYS: "0.00001" } },
);

scenario(
  "archiving a thread on Discord ends its room",
  async (world) => {
    const room = await world.open("with Vex a topic");
    (world.chat as FakeDiscord).archive(room);
    await eventually(() => expect(filesIn(world, room)).toEqual(["md", "html"]));
  },
  { on: ["discord"] },
);
