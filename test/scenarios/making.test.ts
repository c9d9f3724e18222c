import { expect } from "vitest";
import { cardFor, revision } from "../features/create/revisions.ts";
import { CHAT_SERVICES, eventually, scenario, type World } from "./world.ts";

const isDrafting = ({ fields }) => fields.includes("invite");
const draftWith = (world: World, spot, words: RegExp) =>
  world.posted(
    spot,
    ({ buttons }) => buttons.length > 0,
    1 +
      world
        .postsIn(spot)
        .slice(1)
        .findIndex(({ text }) => words.test(text)),
  );

/** Slack sends a private document to the person's direct messages, so it is looked for everywhere. */
async function fileSent(world: World, ending: string, after = 0) {
  const sent = () => world.chat.posts.slice(after).find(({ file }) => file?.name.endsWith(ending));
  const text = await eventually(() => sent()!.file!.text);
  if (world.chat.platform === "slack")
    await eventually(() =>
      expect(
        world.chat.posts
          .slice(after)
          .map((post) => post.text)
          .join(),
      ).toContain("I sent you"),
    );
  return text;
}

scenario("a party is made from a sentence, changed, saved, used, exported and deleted", async (world) => {
  const { model, chat, posted, postsIn } = world;
  const personas = [cardFor("Vera"), cardFor("Sam", { title: "Auditor" }), cardFor("Mary")];
  model.once({ json: revision({ personas }) }, isDrafting);
  const room = await world.open("create a compliance panel");
  const channel = { channel: room.channel };
  const shown = postsIn(room)
    .map(({ text }) => text)
    .join("\n");
  for (const words of [
    "Looks for",
    "Refuses",
    "Talks",
    "Blind spot",
    "Sam is the name of someone",
    "Mary already calls",
    "remember",
  ])
    expect(shown).toContain(words);
  const first = await draftWith(world, room, /Vera/);

  model.once(
    { json: revision({ personas: [cardFor("Otto", { replaces: "auditor" })], remove: ["Mary"] }) },
    isDrafting,
  );
  await world.say(room, "Lee", "call the auditor Otto, and drop Mary");
  expect(model.requests.at(-1)!.text).toContain("drop Mary");
  const second = await draftWith(world, room, /Otto/);
  await chat.press(first, "Save for this channel", "Sam");
  await posted(channel, /changed since/);
  await chat.press(second, "Remember rooms", "Sam");
  await posted(room, /will remember/);
  await chat.press(second, "Save for this channel", "Sam");
  const saved = await posted(room, /Saved .*memory on/);
  await world.settled();
  expect(postsIn(room).filter(({ file }) => file)).toEqual([]);
  expect(model.requests).toHaveLength(2);

  await chat.press(saved, "Try it", "Lee", "may we keep logs for ever?");
  await posted(room, ({ speaker }) => speaker === "Otto");
  expect((await model.waitFor(({ speakers }) => speakers.includes("Vera"))).task).toContain("what Vera asks");
  expect((await world.answer({ channel: await chat.channel() }, "list")).text).not.toContain("compliance");
  await world.settled();

  await chat.command(channel, "Lee", "export compliance-panel");
  const toml = await fileSent(world, ".toml");
  expect(toml).toMatch(/members = \[ "vera", "otto" \]/);

  expect((await world.answer(channel, "delete compliance-panel", "Lee")).text).toMatch(
    /only they or a moderator/,
  );
  const question = await world.answer(channel, "delete compliance-panel");
  expect((await world.answer(channel, "list")).text).toContain("compliance-panel");
  await chat.press(question, "Delete", "Sam");
  await posted(channel, /Deleted Compliance Panel/);
  expect((await world.answer(channel, "list")).text).not.toContain("compliance-panel");
});

const PARTY_FILE = `
[[workflow.party_groups]]
id = "old-salts"
name = "Old Salts"
members = ["bosun", "Mary", "nobody-at-all"]
memory = true

[[workflow.party_groups]]
id = "dockside"
scene = "A harbour bar."

[[workflow.party_members]]
code = "bosun"
name = "Bosun"
persona = "Has seen every storm."
`;
const CARD = JSON.stringify({ name: "Nightingale", description: "Counts everything." });
const MEMLOG =
  "---\ntopic: salts\n---\n\n- (moment by bosun) Bosun foretold the gale\n- (outcome) We stayed in port\n";

async function imported(
  world: World,
  channel: string,
  person: string,
  words: string,
  name: string,
  bytes: string,
) {
  const before = world.postsIn({ channel }).length;
  await world.chat.command({ channel }, person, words, [{ name, bytes }]);
  return (await world.posted({ channel }, /mported/, before)).text;
}

scenario("files, cards and a memlog are imported, and a walk-on is kept", async (world) => {
  const { chat, model, posted } = world;
  const channel = await chat.channel();
  expect(await imported(world, channel, "Sam", "import", "salts.toml", PARTY_FILE)).toMatch(
    /Bosun[^]*nobody-at-all/,
  );
  expect(await imported(world, channel, "Lee", "import", "salts.toml", PARTY_FILE)).toMatch(
    /not imported. .*Sam made Old Salts/,
  );
  expect(await imported(world, channel, "Lee", "import", "card.json", CARD)).toContain("@Nightingale");
  expect(await imported(world, channel, "Sam", "import into old-salts", "memlog.md", MEMLOG)).toContain(
    "2 entries",
  );

  await world.open("old-salts + Nightingale: do we sail?", { channel });
  const heard = model.requests.map(({ text }) => text).join();
  for (const words of ["Has seen every storm", "Counts everything", "foretold the gale"])
    expect(heard).toContain(words);
  await chat.command({ channel }, "Lee", "export memory");
  expect(await fileSent(world, "memlog.md")).toContain("- (moment by Bosun) Bosun foretold the gale");

  model.once("🦜 Long John: Mark my words, the tide waits for no sprint.", ({ task }) =>
    task.includes("cast is open"),
  );
  const bar = await world.open("dockside: when do we ship?", { channel, person: "Lee" });
  await world.say(bar, "Lee", "@Party end");
  await chat.press(await posted(bar, /Keep them/), "Keep them", "Lee");
  await posted(bar, /come back with dockside/);
  const again = await world.open("dockside: and now?", { channel });
  expect(again.opener.text).toContain("Long John");
  expect(model.requests.at(-1)!.task).toContain("the tide waits for no sprint");
});

scenario(
  "only its maker or a moderator changes a shared party",
  async (world) => {
    const { chat, model, posted } = world;
    const [channel, other, direct] = [
      await chat.channel(),
      await chat.channel(),
      await chat.channel({ direct: "Lee" }),
    ];
    await imported(world, channel, "Sam", "import for the workspace", "salts.toml", PARTY_FILE);
    const exported = async (person: string) => {
      const before = chat.posts.length;
      await chat.command({ channel: other }, person, "export old-salts");
      return fileSent(world, ".toml", before);
    };
    const edited = async (person: string, name: string) => {
      model.once({ json: revision({ name: "Old Salts", personas: [cardFor(name)] }) }, isDrafting);
      const room = await world.open(`edit old-salts: add ${name}`, { channel, person });
      return { room, draft: await draftWith(world, room, /As before/) };
    };

    const lee = await edited("Lee", "Purser");
    expect(lee.draft.buttons).toEqual(["Save just for me", "Remember rooms"]);
    expect((await world.answer(lee.room, "save for the workspace", "Lee")).text).toMatch(
      /Sam made Old Salts/,
    );
    await chat.press(lee.draft, "Save just for me", "Lee");
    await posted(lee.room, /Saved/);
    expect(await exported("Lee")).toContain("Purser");

    const morgan = await edited("Morgan", "Cook");
    await chat.press(morgan.draft, "Save for the workspace", "Morgan");
    await posted(morgan.room, /Saved/);
    const sams = await exported("Sam");
    expect(sams).toMatch(/Has seen every storm[^]*Cook/);
    expect(sams).not.toContain("Purser");

    // Everyone moderates their own direct messages, which must not reach the workspace.
    expect(
      await imported(world, direct, "Lee", "import for the workspace", "salts.toml", PARTY_FILE),
    ).toMatch(/not imported/);
    expect(await imported(world, direct, "Lee", "import", "card.json", CARD)).toContain("@Nightingale");
  },
  { on: CHAT_SERVICES },
);

scenario(
  "a draft outlives a failed call, takes `summon` for nothing, and leaves no record unsaved",
  async (world) => {
    const { model, posted } = world;
    const room = await world.open("create");
    expect(room.opener.text).toContain("Who should be in the party?");
    model.once({ json: revision() }, isDrafting);
    await world.say(room, "Sam", "two lawyers");
    await posted(room, /nobody in it/);

    model.once({ json: revision({ personas: [cardFor("Vera")] }) }, isDrafting);
    await world.say(room, "Sam", "one will do");
    expect(model.requests.at(-1)!.text).toContain("two lawyers");
    await world.say(room, "Sam", "bring in Winston");
    await posted(room, /Winston[^]*As before: .*Vera/);
    await world.say(room, "Sam", "@Party end");
    expect(model.requests).toHaveLength(2);
    expect(world.postsIn(room).filter(({ file }) => file)).toEqual([]);
  },
  { on: ["slack"] },
);
